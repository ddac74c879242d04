import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../../shared/failure.ts";
import { INSTALLATION_ROOT } from "../../engine/installation.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";
import type { Report } from "../report.ts";

// Electron gives up within this time when it lacks a library, a display or its sandbox.
const START_UP_MS = 1000;

function unavailable(message: string, hint: string): Refusal {
  return new Refusal("app-unavailable", message, hint);
}

/** Under Node, the `electron` package exports the path of its program. */
function electronProgram(): string {
  try {
    return createRequire(import.meta.url)("electron");
  } catch {
    const hint = `Run \`npm run runtime\` in ${INSTALLATION_ROOT}`;
    throw unavailable("The Electron runtime is not installed.", hint);
  }
}

export async function open(folder: string | undefined, options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(folder === undefined ? options : { workspace: folder });
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  if (process.platform === "linux" && !env.DISPLAY && !env.WAYLAND_DISPLAY) {
    const hint = "Use a desktop session, or the commands that `plugseal --help` lists.";
    throw unavailable("There is no display to open the app on.", hint);
  }
  // Chromium refuses to run as root with its sandbox on.
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const args = [INSTALLATION_ROOT, ...asRoot, "--workspace", workspace.root];
  const app = spawn(electronProgram(), args, { env, detached: true, stdio: "ignore" });
  const [exitCode] = await Promise.race([once(app, "exit"), sleep(START_UP_MS, [0])]);
  app.unref();
  if (exitCode !== 0) {
    const hint = `Run \`npm start\` in ${INSTALLATION_ROOT} to see why.`;
    throw unavailable("The app stopped as it started.", hint);
  }
  return {
    json: { workspace: workspace.root, pid: app.pid },
    lines: () => [`Opened Plugseal in ${workspace.name}.`],
  };
}
