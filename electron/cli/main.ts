#!/usr/bin/env node
import { join } from "node:path";
import { requirePrecompiled } from "./precompiled.ts";

// Each of the two is bundled on its own, so that either starts from one file and without the other.
function load(bundle: "run-hook.cjs" | "run-command.cjs"): unknown {
  return requirePrecompiled(join(import.meta.dirname, bundle));
}

async function main(args: string[]): Promise<void> {
  if (args[0] === "hook") {
    const { runHook } = load("run-hook.cjs") as typeof import("./run-hook.ts");
    if (await runHook(args)) {
      return;
    }
  }
  const { runCommand } = load("run-command.cjs") as typeof import("./run-command.ts");
  await runCommand(args);
}

// Under Electron, a package's .asar file would be read as a folder.
process.noAsar = true;

void main(process.argv.slice(2));
