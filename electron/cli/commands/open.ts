import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { commandLine } from "../../../shared/command-line.ts";
import { Refusal } from "../../../shared/failure.ts";
import { appCommand } from "../app-command.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";
import type { Report } from "../report.ts";

// Electron gives up within this time when it lacks a library, a display or its sandbox.
const START_UP_MS = 1000;

function unavailable(message: string, hint: string): Refusal {
  return new Refusal("app-unavailable", message, hint);
}

export async function open(folder: string | undefined, options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(folder === undefined ? options : { workspace: folder });
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  if (process.platform === "linux" && !env.DISPLAY && !env.WAYLAND_DISPLAY) {
    const hint = "Use a desktop session, or the commands that `plugseal --help` lists.";
    throw unavailable("There is no display to open the app on.", hint);
  }
  const [program, ...args] = appCommand();
  const app = spawn(program, [...args, "--workspace", workspace.root], {
    env,
    detached: true,
    stdio: "ignore",
  });
  // A program that cannot be started at all ends with an error, and no exit.
  const exit = once(app, "exit").catch(() => [1]);
  const [exitCode] = await Promise.race([exit, sleep(START_UP_MS, [0])]);
  app.unref();
  if (exitCode !== 0) {
    const hint = `To see why, run: ${commandLine([program, ...args])}`;
    throw unavailable("The app stopped as it started.", hint);
  }
  return {
    json: { workspace: workspace.root, pid: app.pid },
    lines: () => [`Opened Plugseal in ${workspace.name}.`],
  };
}
