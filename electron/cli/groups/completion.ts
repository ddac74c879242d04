import { Argument, type Command } from "commander";
import { SCRIPTS, type Shell } from "../completion/scripts.ts";

export function addCompletionCommand(program: Command): void {
  program
    .command("completion")
    .description("Print the script with which a shell completes these commands")
    .addArgument(new Argument("<shell>").choices(Object.keys(SCRIPTS)))
    .option("--next", "for the script: read a line's words, and print what may follow")
    // Not through `lazily`, since the Tab key must not ask a question or change anything.
    .action(async (shell: Shell, { next }: { next?: boolean }) => {
      if (next) {
        await (await import("../completion/next-words.ts")).printNextWords(program);
      } else {
        process.stdout.write(SCRIPTS[shell]);
      }
    });
}
