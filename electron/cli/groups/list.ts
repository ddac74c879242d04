import type { Command } from "commander";
// Most commands need what `list` needs, and one file loads faster than six.
import { list } from "../commands/list.ts";
import { lazily } from "./declare.ts";

export function addListCommand(program: Command): void {
  program
    .command("list")
    .description("List extensions, hashing every byte again")
    .option("--enabled", "only those in service")
    .option("--disabled", "only those that are disabled")
    .action(lazily(async () => ({ list }), "list"));
}
