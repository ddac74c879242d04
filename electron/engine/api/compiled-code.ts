// Every start loads this before anything else, so it uses nothing of the engine but the home's path.
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { plugsealHome } from "../base/home.ts";

/** It will be run, so it belongs in Plugseal's home, which confined code cannot write to. */
export function compiledCodePath(name: string): string {
  return join(plugsealHome(), "cache", "code", name);
}

/** Calls `compile` only if its result can be kept. A command that only reads makes no home. */
export function keepCompiledCode(path: string, compile: () => Buffer): void {
  if (!existsSync(plugsealHome())) {
    return;
  }
  const staged = `${path}.${process.pid}`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(staged, "", { mode: 0o600, flag: "wx" });
    try {
      writeFileSync(staged, compile(), { flush: true });
      renameSync(staged, path);
    } finally {
      rmSync(staged, { force: true });
    }
  } catch {
    // It only saves time, so a home that is full or read-only fails nothing.
  }
}
