import { CommanderError } from "commander";
import { toFailure } from "../engine/api/failures.ts";
import { createProgram } from "./program.ts";
import { deliver, failed } from "./report.ts";

/**
 * Commander's own `help` takes one word, and so cannot reach `trash recover`. Flags are dropped,
 * since one that takes `--help` as its value would let the command run, and agents may call `help`.
 */
function withHelpAsFlag(args: string[]): string[] {
  if (args[0] !== "help") {
    return args;
  }
  const firstFlag = args.findIndex((word) => word.startsWith("-"));
  const words = args.slice(1, firstFlag === -1 ? undefined : firstFlag);
  return words.length === 0 && args.includes("--all") ? ["--help", "--all"] : [...words, "--help"];
}

async function run(args: string[], isCompleted: boolean = false): Promise<void> {
  const program = await createProgram(args);
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) {
      throw error;
    }
    if (error.exitCode === 0) {
      return;
    }
    if (error.code !== "commander.help" || isCompleted) {
      const { misuse } = await import("./help/misuse.ts");
      throw misuse(program, error);
    }
    // Commander answers a missing command with its help, and Plugseal with its window or,
    // within a group such as `plugin`, with its list.
    await run([...args, program.args.length === 0 ? "open" : "list"], true);
  }
}

export async function runCommand(args: string[]): Promise<void> {
  // A reader that has had enough, such as `head`, is no fault.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") {
      throw error;
    }
  });
  try {
    await run(withHelpAsFlag(args));
  } catch (error) {
    deliver(failed(toFailure(error)), args.includes("--json"));
  }
}
