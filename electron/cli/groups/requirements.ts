import { type Command, Option } from "commander";
import { ACCEPT_RISK, lazily, TRUST } from "./declare.ts";

export function addSelectionCommands(program: Command): void {
  program
    .command("select <id>")
    .description("Say that you want a dalo plugin, which approves nothing")
    .action(lazily(() => import("../commands/select.ts"), "select"));
  program
    .command("unselect <id>")
    .description("Drop your own selection, and never its source's")
    .action(lazily(() => import("../commands/select.ts"), "unselect"));
  program
    .command("decline <id>")
    .description("Keep a dalo plugin out of service, whoever selects it")
    .requiredOption("--rule-id <rule>", "a name for this decision, such as no-network-tools")
    .requiredOption("--reason <text>", "why; it goes into the journal")
    .action(lazily(() => import("../commands/select.ts"), "decline"));
  program
    .command("undecline <id>")
    .description("Take a decline back")
    .action(lazily(() => import("../commands/select.ts"), "undecline"));

  const instructions = program
    .command("instructions")
    .description("Enable or disable a plugin's instruction pack");
  instructions
    .command("enable <id> <pack>")
    .description("Add the pack to your agents' standing instructions")
    .option("--accept <hash>", "the hash that you reviewed")
    .option(...ACCEPT_RISK)
    .action(lazily(() => import("../commands/boundary.ts"), "enableInstructions"));
  instructions
    .command("disable <id> <pack>")
    .description("Take the pack out again")
    .action(lazily(() => import("../commands/boundary.ts"), "disableInstructions"));
}

/** Only under `plugin`, because the top-level `review` never changes anything. */
export function addRequirementsReview(plugin: Command): Command {
  return plugin
    .command("review <id>")
    .description("Review a plugin with all that it requires, and approve each part separately")
    .option("--accept <hash...>", "the hashes that you reviewed, one for each part")
    .option(...ACCEPT_RISK)
    .option(...TRUST)
    .addOption(new Option("--dry-run", "only show it").conflicts("accept"))
    .action(lazily(() => import("../commands/requirements.ts"), "reviewWithRequirements"));
}
