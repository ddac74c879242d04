import { type Command, Option } from "commander";
import {
  ACCEPT_COMMAND,
  ACCEPT_RISK,
  collect,
  FORCE,
  FULL,
  lazily,
  TOKEN,
  TRUST,
  TRUST_CODE,
  withAccessOptions,
  withSourceOptions,
} from "./declare.ts";

function fileOption(): Option {
  const option = new Option("--file <path>", "only show one of its files");
  return option.conflicts(["accept", "acceptCommand"]);
}

export function addUpdateCommands(program: Command): void {
  program
    .command("waiting")
    .description("List all that waits for you, worst first, with each next step")
    .option("--updates", "also ask each origin for an update")
    .option("--leave-off <id...>", "stop listing their unapproved parts, until those change")
    .option(...TOKEN)
    .action(lazily(() => import("../commands/waiting.ts"), "waiting"));
  program
    .command("outdated")
    .alias("check")
    .description("Check for updates, and change nothing")
    .option(...TOKEN)
    .action(lazily(() => import("../commands/outdated.ts"), "outdated"));
  withAccessOptions(withSourceOptions(program.command("update [id...]")))
    .description("Show each update's diff, then replace")
    .option("--all", "whatever has an update, as with no id")
    .option("--source <source>", "take it from here, from now on")
    .option("--accept <digest>", "the digest that you reviewed, once for each id", collect)
    .option(...ACCEPT_COMMAND)
    .option(...TRUST)
    .option(...ACCEPT_RISK)
    .option(...TRUST_CODE)
    .option(...FORCE)
    .option(...FULL)
    .addOption(fileOption())
    .action(lazily(() => import("../commands/update-several.ts"), "updateSeveral"));
  withAccessOptions(program.command("rollback <id>"))
    .description("Go back to the version before the last update")
    .option("--accept <digest>", "the digest that you reviewed")
    .option(...TRUST)
    .option(...ACCEPT_RISK)
    .option(...TRUST_CODE)
    .option(...FORCE)
    .option(...FULL)
    .addOption(fileOption())
    .action(lazily(() => import("../commands/update.ts"), "rollback"));
}
