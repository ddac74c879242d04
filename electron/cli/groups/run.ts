import { type Command, Option } from "commander";
import { ASKERS } from "../../../shared/runtime.ts";
import { lazily } from "./declare.ts";

function withPolicyFlags(command: Command): Command {
  const approval = new Option("-a, --ask-for-approval <policy>", "when to ask; never means refuse");
  const sandbox = new Option("-s, --sandbox <mode>", "what tools may touch");
  return command
    .addOption(approval.choices(["untrusted", "on-failure", "on-request", "never"]))
    .addOption(sandbox.choices(["read-only", "workspace-write", "danger-full-access"]));
}

export function addRunCommands(program: Command): void {
  withPolicyFlags(program.command("serve [id] [server]"))
    .description("Offer approved tools and prompts to an MCP client")
    // Only Plugseal's own entries and `doctor` pass these.
    .addOption(new Option("--if-linked <agent>").hideHelp())
    .addOption(new Option("--probe").hideHelp())
    .action(lazily(() => import("../commands/serve.ts"), "serve"));
  withPolicyFlags(program.command("run <id> [command...]"))
    .description("Run a command or print its prompt, or call one tool")
    .option("--tool <name>", "a tool of the plugin, or <server>__<tool>")
    .option("--input <json>", "the tool's arguments (default: {})")
    .action(lazily(() => import("../commands/run.ts"), "run"));
  program
    .command("tools <id> <server>")
    .description("Start a server, and list or approve its tools")
    .option("--accept <hash>", "the hash of the list that you read")
    .addOption(new Option("--asks <who>", "who asks you before an agent's call").choices(ASKERS))
    .action(lazily(() => import("../commands/tools.ts"), "tools"));
}
