#!/usr/bin/env node

// Each of the two is bundled on its own, so that either starts from one file and without the other.
async function main(args: string[]): Promise<void> {
  const isAnswered = args[0] === "hook" && (await (await import("./run-hook.ts")).runHook(args));
  if (!isAnswered) {
    await (await import("./run-command.ts")).runCommand(args);
  }
}

void main(process.argv.slice(2));
