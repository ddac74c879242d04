import { type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { ROOT } from "./paths.ts";

export type Command = [program: string, ...args: string[]];

export const VITEST: Command = [process.execPath, "node_modules/vitest/vitest.mjs", "run"];
export const PLAYWRIGHT: Command = [
  process.execPath,
  "node_modules/@playwright/test/cli.js",
  "test",
];

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** Runs a program on this terminal and resolves to its exit code. Stopping us stops it too. */
export async function runProgram(
  [program, ...args]: Command,
  options: SpawnOptions = {},
): Promise<number> {
  const child = spawn(program, args, { cwd: ROOT, stdio: "inherit", ...options });
  const forward = (signal: NodeJS.Signals): boolean => child.kill(signal);
  for (const signal of STOP_SIGNALS) {
    process.on(signal, forward);
  }
  try {
    await once(child, "exit");
    return child.exitCode ?? 1;
  } finally {
    for (const signal of STOP_SIGNALS) {
      process.off(signal, forward);
    }
  }
}

/** POSIX only. */
export function isOnPath(program: string): boolean {
  return spawnSync("/bin/sh", ["-c", 'command -v "$0"', program]).status === 0;
}

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}
