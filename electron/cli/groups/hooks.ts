import { type Command, Option } from "commander";
import { AGENT_IDS } from "../../../shared/delivery.ts";
import type { HookOptions } from "../commands/hook.ts";
import { addHookVerbs } from "./local-tools.ts";

export function addHookCommand(program: Command): void {
  const agent = new Option("--agent <agent>", "whose event it is");
  const dispatcher = program
    .command("hook")
    .description("Run the approved hooks on an agent's event, from standard input")
    .addOption(agent.choices(AGENT_IDS).default("claude"))
    .option("--event <name>", "the event to assume if the input cannot be read")
    .addOption(new Option("--start-check").hideHelp())
    .action(async (_options: unknown, command: Command) => {
      const { hook } = await import("../commands/hook.ts");
      await hook(command.optsWithGlobals<HookOptions>());
    });
  addHookVerbs(dispatcher);
}
