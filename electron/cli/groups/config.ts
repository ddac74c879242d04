import type { Command } from "commander";
import { lazily } from "./declare.ts";

export function addConfigCommands(program: Command): void {
  const config = program.command("config").description("List, set or reset a plugin's settings");
  config
    .command("list <id>", { isDefault: true })
    .description("Show each setting and its value")
    .action(lazily(() => import("../commands/config.ts"), "list"));
  config
    .command("set <id> <key> <value>")
    .description("Set one; an array or an object is given as JSON")
    .action(lazily(() => import("../commands/config.ts"), "set"));
  config
    .command("reset <id> <key>")
    .description("Return one to its default")
    .action(lazily(() => import("../commands/config.ts"), "reset"));
}
