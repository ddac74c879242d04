import type { Command } from "commander";
import { lazily, STRICT } from "./declare.ts";

/** The verbs that `plugin` offers to authors. */
export function addAuthorVerbs(plugin: Command): void {
  plugin
    .command("validate <path>")
    .alias("check")
    .description("Check a package")
    .action(lazily(() => import("../commands/validate.ts"), "validate"));
}

export function addAuthorCommands(program: Command): void {
  program.commandsGroup("For authors:");
  program
    .command("validate <path>")
    .description("Check a package")
    .option(...STRICT)
    .action(lazily(() => import("../commands/validate.ts"), "validate"));
  program
    .command("keygen [file]")
    .description("Create a signing key")
    .action(lazily(() => import("../commands/sign.ts"), "keygen"));
  program
    .command("sign <folder>")
    .description("Sign a plugin and all its files")
    .option("--key <file>", "the private key (default: the one that keygen makes)")
    .option("--publisher <name>", "the publisher to name in the manifest")
    .action(lazily(() => import("../commands/sign.ts"), "sign"));
}
