import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Writable } from "node:stream";
import spawn from "cross-spawn";
import { posixTree } from "./posix-tree.ts";
import { windowsProgram } from "./windows-program.ts";
import { windowsTree } from "./windows-tree.ts";

export interface Command {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** What it can read from its descriptors, from 3 on. */
  inputs?: Buffer[];
}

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
  { cwd, env, inputs = [] }: Omit<Command, "command" | "args">,
  leavesHelpers: boolean = false,
): Started {
  const isWindows = process.platform === "win32";
  const stdio = Array.from({ length: 3 + inputs.length }, () => "pipe" as const);
  const options = { cwd, env, stdio, detached: !isWindows, windowsHide: true };
  const program = isWindows ? windowsProgram(command, env) : command;
  const child = spawn(program, args, options) as ChildProcessWithoutNullStreams;
  // A program may end without reading its input, and its exit says more than a broken pipe does.
  child.stdin.on("error", () => {});
  if (child.pid === undefined) {
    return { child, stop: async () => {} };
  }
  for (const [index, input] of inputs.entries()) {
    const pipe = child.stdio[3 + index] as Writable;
    pipe.on("error", () => {}).end(input, () => pipe.destroy());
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
