import type { ChildProcessWithoutNullStreams } from "node:child_process";
import spawn from "cross-spawn";
import { posixTree } from "./posix-tree.ts";
import { windowsProgram } from "./windows-program.ts";
import { windowsTree } from "./windows-tree.ts";

export interface Started {
  /** A program that cannot be started is reported by its `error` event. */
  child: ChildProcessWithoutNullStreams;
  /** Ends it and whatever it started. Safe to call again. */
  stop(): Promise<void>;
}

/**
 * Starts a program without a shell, with exactly this environment. What the program starts in turn
 * ends when the program does, and all of it ends when this process does. With `leavesHelpers`,
 * a program that exits by itself leaves what it started running.
 */
export function startProcess(
  command: string,
  args: string[],
  { cwd, env }: { cwd: string; env: Record<string, string> },
  leavesHelpers: boolean = false,
): Started {
  const isWindows = process.platform === "win32";
  const options = { cwd, env, detached: !isWindows, windowsHide: true };
  const program = isWindows ? windowsProgram(command, env) : command;
  const child = spawn(program, args, options) as ChildProcessWithoutNullStreams;
  // A program may end without reading its input, and its exit says more than a broken pipe does.
  child.stdin.on("error", () => {});
  if (child.pid === undefined) {
    return { child, stop: async () => {} };
  }
  const endTree = isWindows ? windowsTree(child) : posixTree(child, child.pid, leavesHelpers);
  let stopped: Promise<void> | undefined;

  function stop(): Promise<void> {
    stopped ??= endTree();
    return stopped;
  }

  child.once("exit", stop);
  return { child, stop };
}
