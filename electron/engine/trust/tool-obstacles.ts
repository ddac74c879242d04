import type { LocalTool } from "../../../shared/local-tool.ts";
import { findProgram } from "../base/process/find-program.ts";

/** What is started with a tool's entry as its first argument. */
export interface Interpreter {
  command: string;
  env: Record<string, string>;
}

export interface Obstacle {
  state: "platform_mismatch" | "runtime_missing";
  reason: string;
}

const PLATFORMS: Record<LocalTool["platforms"][number], NodeJS.Platform> = {
  macos: "darwin",
  linux: "linux",
};

/** It is looked for on our own PATH, because the tool may be given none. */
export function interpreterOf(runtime: "python" | "node"): Interpreter | undefined {
  // Windows would hand a .cmd to its shell.
  const endings = process.platform === "win32" ? [".exe"] : [""];
  const command = findProgram(runtime === "python" ? "python3" : "node", { endings });
  if (command !== undefined) {
    return { command, env: {} };
  }
  if (runtime === "python") {
    return undefined;
  }
  const isElectron = process.versions.electron !== undefined;
  return { command: process.execPath, env: isElectron ? { ELECTRON_RUN_AS_NODE: "1" } : {} };
}

/** What keeps a tool from running on this machine, whatever is approved. */
export function obstacleTo({ platforms, runtime }: LocalTool): Obstacle | undefined {
  if (platforms.length > 0 && !platforms.some((each) => PLATFORMS[each] === process.platform)) {
    return { state: "platform_mismatch", reason: `It runs only on ${platforms.join(" and ")}.` };
  }
  if (runtime === "executable") {
    // Windows would hand a script to its shell.
    const reason = "Windows cannot start it without a shell.";
    return process.platform === "win32" ? { state: "platform_mismatch", reason } : undefined;
  }
  const reason = "It needs python3, which is not on the PATH.";
  return interpreterOf(runtime) === undefined ? { state: "runtime_missing", reason } : undefined;
}
