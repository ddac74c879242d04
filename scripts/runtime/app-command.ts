import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { quoteWord } from "../../shared/command-line.ts";
import { ROOT } from "../paths.ts";
import { type Command, isRoot } from "../programs.ts";
import { TaskFailure } from "../task-failure.ts";
import { findElectron } from "./electron.ts";
import { requireSystemPackages } from "./system-packages.ts";

/** Makes this machine ready to run the built app, and returns the command that starts it. */
export async function prepareAppCommand(switches: string[] = []): Promise<Command> {
  // Editors built on Electron leave this set in their tasks, and it turns Electron into Node.
  delete process.env.ELECTRON_RUN_AS_NODE;
  const electron = findElectron();
  await requireSystemPackages(electron);
  if (isRoot()) {
    // Chromium refuses to start its sandbox as root.
    return [electron, "--no-sandbox", ...switches, ROOT];
  }
  if (process.platform === "linux") {
    requireSandbox(electron);
  }
  return [electron, ...switches, ROOT];
}

function requireSandbox(electron: string): void {
  // Chromium sets up its sandbox before Electron reads any argument.
  const { status, stderr } = spawnSync(electron, ["--version"], { encoding: "utf8" });
  if (status === 0 || !/sandbox/i.test(stderr)) {
    return;
  }
  const helper = quoteWord(join(dirname(realpathSync(electron)), "chrome-sandbox"));
  throw new TaskFailure(
    "Chromium's sandbox cannot start, because this system restricts user namespaces.\n" +
      "Give its helper the rights it needs, then try again:\n" +
      `  sudo chown root:root ${helper} && sudo chmod 4755 ${helper}`,
  );
}
