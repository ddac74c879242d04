import { once } from "node:events";
import { createInterface } from "node:readline";
import { chromium, type Page } from "@playwright/test";
import spawn from "cross-spawn";
import { expect, type Sandbox } from "../support/sandbox.ts";
import type { Installation } from "./routes.ts";

/** The desktop build has no inspector, so only its page is driven. */
export async function withWindow<Value>(
  [program, ...args]: Installation["app"],
  { root, env }: Sandbox,
  use: (page: Page) => Promise<Value>,
): Promise<Value> {
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const app = spawn(program, [...args, ...asRoot, "--remote-debugging-port=0"], { cwd: root, env });
  const exited = once(app, "exit");
  const log: string[] = [];
  createInterface(app.stderr!).on("line", (line) => log.push(line));
  try {
    await expect.poll(() => log.join("\n")).toContain("DevTools listening on");
    const browser = await chromium.connectOverCDP(/ws:\S+/.exec(log.join("\n"))![0]);
    const [context] = browser.contexts();
    const page = context!.pages()[0] ?? (await context!.waitForEvent("page"));
    await page.getByRole("navigation", { name: "Settings" }).waitFor();
    return await use(page);
  } finally {
    app.kill();
    await exited;
  }
}

/** Opens the app in the sandbox's project, calls it as its page does, and gives the reply as JSON. */
export function callInWindow(
  { app }: Installation,
  sandbox: Sandbox,
  ...call: [name: string, input: unknown]
): Promise<string> {
  return withWindow([...app, "--workspace", sandbox.project], sandbox, (page) =>
    page.evaluate(
      async (both) => JSON.stringify(await (window as any).plugseal.call(...both)),
      call,
    ),
  );
}
