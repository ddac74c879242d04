import type { Command } from "commander";
import { usage } from "../invocation.ts";
import { lazily } from "./declare.ts";

/** Commander's own message for a stray argument or flag would repeat the secret. */
function refuseValueArgument(command: Command): void {
  if (command.args.length > command.registeredArguments.length) {
    throw usage(
      "credentials set takes an id, a server and a field. The value is never an argument.",
      "Run it without the value, and type or pipe that in. If your shell's history now holds a secret, replace the secret.",
    );
  }
}

export function addCredentialCommands(program: Command): void {
  const credentials = program
    .command("credentials")
    .description("Set, list or clear the credentials of a plugin's servers");
  credentials
    .command("list <id>", { isDefault: true })
    .description("Say which fields are set")
    .action(lazily(() => import("../commands/credentials.ts"), "list"));
  credentials
    .command("set <id> <server> <field>")
    .description("Save a value from a hidden prompt or standard input")
    .allowExcessArguments()
    .allowUnknownOption()
    .hook("preAction", refuseValueArgument)
    .action(lazily(() => import("../commands/credentials.ts"), "set"));
  credentials
    .command("clear <id> <server> <field>")
    .description("Delete a saved value")
    .action(lazily(() => import("../commands/credentials.ts"), "clear"));
  program
    .command("login <id> [server]")
    .description("Sign in to a plugin's remote server, in your browser")
    .option("--no-browser", "only print the address to open")
    .action(lazily(() => import("../commands/sign-in.ts"), "login"));
  program
    .command("logout <id> [server]")
    .description("Delete the sign-in of one server, or of all a plugin's")
    .action(lazily(() => import("../commands/sign-in.ts"), "logout"));
}
