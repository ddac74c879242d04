import { type Command, Option } from "commander";
import { FORCE, lazily, TOKEN, TRUST, withSourceOptions } from "./declare.ts";

export function addUpdateCommands(program: Command): void {
  program.commandsGroup("Update:");
  program
    .command("outdated")
    .description("Check for updates, and change nothing")
    .option(...TOKEN)
    .action(lazily(() => import("../commands/update.ts"), "outdated"));
  withSourceOptions(program.command("update <id>"))
    .description("Show an update's diff, then replace")
    .option("--source <source>", "take it from here, from now on")
    .option("--accept <digest>", "the digest that you reviewed")
    .option(...TRUST)
    .option(...FORCE)
    .addOption(new Option("--file <path>", "only show one of its files").conflicts("accept"))
    .action(lazily(() => import("../commands/update.ts"), "update"));
  program
    .command("rollback <id>")
    .description("Go back to the version before the last update")
    .option("--accept <digest>", "the digest that you reviewed")
    .option(...TRUST)
    .option(...FORCE)
    .addOption(new Option("--file <path>", "only show one of its files").conflicts("accept"))
    .action(lazily(() => import("../commands/update.ts"), "rollback"));
}
