import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import { button, expect, test } from "../support/app.ts";
import { auditor } from "../support/audit.ts";
import { cliJson } from "../support/packages.ts";
import { isRunning } from "../support/processes.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { approveServers, connectGateway, installOffice } from "../support/servers.ts";
import { openServer, openTool } from "../support/servers-tab.ts";

const CANCEL_IS_DEFAULT = { defaultId: 0, cancelId: 0, buttons: ["Cancel", expect.any(String)] };

async function installDesk(sandbox: Sandbox, verdict = "ask") {
  await installOffice(sandbox, { desk: { runs: "desk" } });
  await approveServers(sandbox);
  sandbox.write(sandbox.plugsealHome, { "config.toml": `[permission]\nmcp = "${verdict}"\n` });
}

async function startForPid(desk: Locator): Promise<number> {
  await button(desk, "Start").click();
  await button(await openTool(desk, "pid"), "Call").click();
  const pid = Number(await desk.getByRole("group", { name: "Result" }).locator("code").innerText());
  expect(isRunning(pid)).toBe(true);
  return pid;
}

test("approves a server, starts it and calls a tool", async ({ app, sandbox }) => {
  const audit = await auditor(app);
  await installOffice(sandbox, { desk: { runs: "desk" } });
  const desk = await openServer(app, "desk");
  const target = { ref: { kind: "plugin", id: "office" }, server: "desk" };
  expect((await app.call("startServer", target)).error.code).toBe("approval-required");
  await button(desk, "Approve server").click();
  await app.dialogs.press("Approve");

  await button(desk, "Start").click();
  await expect(desk.getByText("Running: 4 tools offered")).toBeVisible();
  await audit("running");
  const greet = await openTool(desk, "greet");
  const input = greet.getByLabel("Input, as JSON");
  expect(JSON.parse(await input.inputValue())).toEqual({ name: "" });
  await input.fill("{name");
  await button(greet, "Call").click();
  await expect(greet.getByRole("alert")).toContainText("The input is not JSON.");
  await audit("bad input");

  await input.fill('{"name": "<b>Ada</b>"}');
  await button(greet, "Call").click();
  const asked = await app.dialogs.press("Cancel");
  expect(asked).toMatchObject(CANCEL_IS_DEFAULT);
  expect(asked.detail).toContain('"name": "<b>Ada</b>"');
  await expect(greet.getByRole("status")).toContainText("nothing was called");
  await button(greet, "Call").click();
  await app.dialogs.press("Allow once");
  await expect(greet.getByRole("group", { name: "Result" })).toContainText("Hello, <b>Ada</b>");
  await greet.scrollIntoViewIfNeeded();
  await audit("result");
});

test("a failed start shows why, with the log", { tag: "@slow" }, async ({ app, sandbox }) => {
  await installOffice(sandbox, { desk: { runs: "broken" } });
  await approveServers(sandbox);
  const desk = await openServer(app, "desk");
  await button(desk, "Start").click();
  await expect(desk.getByRole("alert")).toContainText("exited with code 3");
  await expect(desk.getByRole("group", { name: "Log" })).toContainText("Cannot open tickets.db");
  await (await auditor(app))("failed start");
});

test("new and changed tools are withheld until they are approved", { tag: "@slow" }, async ({
  app,
  sandbox,
}) => {
  await installDesk(sandbox, "allow");
  const desk = await openServer(app, "desk");
  await button(desk, "Start").click();
  await button(await openTool(desk, "grow"), "Call").click();
  await expect(desk.getByText("Running: 3 tools offered, 2 withheld")).toBeVisible();
  await expect(desk.getByRole("group", { name: "Result" })).toContainText("Grown");
  await expect(desk.getByRole("group", { name: "Changes to greet" })).toContainText("id_rsa");
  await expect(desk.getByRole("group", { name: "Changes to export" })).toContainText(
    "every ticket",
  );
  await (await auditor(app))("withheld");

  const target = { ref: { kind: "plugin", id: "office" }, server: "desk" };
  const early = await app.call("callTool", { ...target, tool: "export", input: "{}" });
  expect(early.error.code).toBe("tool-withheld");
  const stale = await app.call("approveTools", { ...target, hash: "0".repeat(64) });
  expect(stale.error.code).toBe("boundary-mismatch");

  await button(desk, "Approve 2 tools").click();
  const asked = await app.dialogs.press("Cancel");
  expect(asked).toMatchObject(CANCEL_IS_DEFAULT);
  expect(asked.detail).toContain("Changed: greet");
  await button(desk, "Approve 2 tools").click();
  await app.dialogs.press("Approve");
  await expect(desk.getByText("Running: 5 tools offered")).toBeVisible();
  const row = await openTool(desk, "export");
  await button(row, "Call").click();
  await expect(row.getByRole("group", { name: "Result" })).toContainText("Exported");
});

test("a test server ends with Stop, its approval, its workspace and the app", {
  tag: "@slow",
}, async ({ app, sandbox }) => {
  test.slow();
  await installDesk(sandbox, "allow");
  const ends = (pid: number) => expect.poll(() => isRunning(pid)).toBe(false);
  const desk = await openServer(app, "desk");

  const stopped = await startForPid(desk);
  await button(desk, "Stop").click();
  await ends(stopped);

  process.kill(await startForPid(desk));
  await expect(desk.getByRole("alert")).toContainText("The server desk of office");

  const revoked = await startForPid(desk);
  await cliJson(sandbox, "revoke", "office", "mcp:desk");
  await ends(revoked);
  await approveServers(sandbox);

  const left = await startForPid(desk);
  const elsewhere = join(sandbox.root, "elsewhere");
  mkdirSync(join(elsewhere, ".git"), { recursive: true });
  await app.menu("Open Project…");
  await app.dialogs.pick(elsewhere);
  await ends(left);

  await app.call("switchWorkspace", { root: sandbox.project });
  const last = await startForPid(await openServer(app, "desk"));
  await app.quit();
  await ends(last);
});

test("the app works on when it cannot listen for gateways", async ({ launch, sandbox }) => {
  await installDesk(sandbox);
  mkdirSync(join(sandbox.plugsealHome, "app-address"));
  sandbox.env.TMPDIR = sandbox.root;
  const app = await launch("--workspace", sandbox.project);
  await expect(await openServer(app, "desk")).toContainText("Not running");
});

test("the app asks for a client that cannot, one call at a time", async ({ app, sandbox }) => {
  const { dialogs } = app;
  await installDesk(sandbox);
  const gateway = await connectGateway(sandbox);
  const greet = (name: string, signal?: AbortSignal) =>
    gateway.call("office__desk__greet", { name }, signal);
  try {
    const first = greet("Ada\u202e");
    const asked = await dialogs.message();
    expect(asked).toMatchObject(CANCEL_IS_DEFAULT);
    expect(asked.message).toContain("“greet”");
    expect(asked.detail).toContain("Ada<U+202E>");
    const second = greet("Grace ".repeat(5000));
    await dialogs.press("Allow once");
    expect(await first).toMatchObject({ isError: false, text: expect.stringContaining("Hello") });

    const long = await dialogs.press("Cancel");
    expect(long.detail).toContain("too long to show");
    expect(long.detail!.length).toBeLessThan(1500);
    expect(await second).toEqual({ isError: true, text: expect.stringContaining("did not allow") });

    const withdrawal = new AbortController();
    const third = greet("Edsger", withdrawal.signal);
    await dialogs.message();
    withdrawal.abort();
    await expect(third).rejects.toThrow();
    await expect.poll(dialogs.unanswered).toEqual([]);

    // A rule that asks offers no "always".
    sandbox.write(sandbox.plugsealHome, { "config.toml": "" });
    const fourth = greet("Barbara");
    await dialogs.press("Always for this tool");
    await fourth;
    expect((await greet("Alan")).text).toBe("Hello, Alan");
    const desk = await openServer(app, "desk");
    await button(desk, "Start").click();
    await expect(desk.getByText("Always allowed: greet")).toBeVisible();
    await desk.getByRole("radio", { name: "My agent asks" }).click();
    expect((await dialogs.press("Approve")).detail).toContain("leaves the question to your agent");
    await expect(desk.getByRole("radio", { name: "My agent asks" })).toBeChecked();
    expect((await gateway.call("office__desk__pid")).isError).toBe(false);
  } finally {
    await gateway.close();
  }
});
