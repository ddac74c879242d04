import { type Command, Option } from "commander";
import { lazily, withAccessOptions } from "./declare.ts";

export function addInventoryCommands(program: Command): void {
  program
    .command("inventory")
    .description("List unmanaged skills, servers and plugins")
    .action(lazily(() => import("../commands/inventory.ts"), "inventory"));
  withAccessOptions(program.command("adopt <item...>"))
    .description("Review and take over what an agent already has")
    .option("--accept <digest...>", "the digest that you reviewed, one for each item")
    .option("--as <id>", "install under another id")
    .addOption(
      new Option("--undo", "give adopted skills or plugins back to their agents").conflicts([
        "accept",
        "as",
      ]),
    )
    .action(lazily(() => import("../commands/adopt.ts"), "adoptItems"));
}
