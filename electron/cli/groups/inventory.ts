import { type Command, Option } from "commander";
import { lazily, withAccessOptions } from "./declare.ts";

export function addInventoryCommands(program: Command): void {
  program
    .command("inventory")
    .description("List unmanaged skills, servers and plugins")
    .action(lazily(() => import("../commands/inventory.ts"), "inventory"));
  withAccessOptions(program.command("adopt <item>"))
    .description("Review one, and take it under management")
    .option("--accept <digest>", "the digest that you reviewed")
    .option("--as <id>", "install under another id")
    .addOption(
      new Option("--undo", "give an adopted plugin back to its agent").conflicts(["accept", "as"]),
    )
    .action(lazily(() => import("../commands/adopt.ts"), "adoptItem"));
}
