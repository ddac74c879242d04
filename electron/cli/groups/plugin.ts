import { type Argument, Command } from "commander";
import { addApprovalCommands } from "./approval.ts";
import { addAuthorVerbs } from "./author.ts";
import { addRequirementsReview, addSelectionCommands } from "./requirements.ts";
import { addReviewCommands } from "./review.ts";
import { addRunCommands } from "./run.ts";
import { addUpdateCommands } from "./update.ts";
import { addWorkspaceCommands } from "./workspace.ts";

/** The top-level commands that `plugin` offers too, each with the aliases that it has there. */
const SHARED_VERBS: [name: string, ...aliases: string[]][] = [
  ["list", "ls"],
  ["install"],
  ["add"],
  ["show", "info"],
  ["enable"],
  ["disable"],
  ["remove", "rm", "uninstall"],
  ["update"],
  ["trust"],
  ["select"],
  ["unselect"],
  ["decline"],
  ["undecline"],
  ["run"],
  ["search"],
  ["browse"],
];

function asPlugin(id: string): string {
  return id.startsWith("plugin:") ? id : `plugin:${id}`;
}

function readAsPluginId(argument: Argument): void {
  if (argument.variadic) {
    argument.argParser((id: string, earlier: string[] = []) => [...earlier, asPlugin(id)]);
  } else {
    argument.argParser(asPlugin);
  }
}

/** A command has one parent, so the same declarations are run again to get a second set. */
function declareAgain(plugin: Command): Map<string, Command> {
  const spare = new Command().copyInheritedSettings(plugin);
  addReviewCommands(spare);
  addApprovalCommands(spare);
  addSelectionCommands(spare);
  addRunCommands(spare);
  addUpdateCommands(spare);
  addWorkspaceCommands(spare);
  return new Map(spare.commands.map((command) => [command.name(), command]));
}

export function addPluginVerbs(plugin: Command): void {
  const declared = declareAgain(plugin);
  for (const [name, ...aliases] of SHARED_VERBS) {
    const verb = declared.get(name);
    if (verb === undefined) {
      throw new Error(`No top-level command is named ${name}.`);
    }
    verb.registeredArguments.filter((each) => each.name() === "id").forEach(readAsPluginId);
    plugin.addCommand(verb.aliases(aliases).helpGroup("Use plugins:"));
  }
  plugin.commandsGroup("Use plugins:");
  addRequirementsReview(plugin).registeredArguments.forEach(readAsPluginId);
  plugin.commandsGroup("For authors:");
  addAuthorVerbs(plugin);
}

export function addPluginGroup(program: Command): void {
  const plugin = program
    .command("plugin")
    .alias("plugins")
    .description("The same commands for plugins alone, with Cortex's verbs")
    .setOptionValue("only", "plugin");
  // No other command should pay for declaring these twice.
  program.hook("preSubcommand", (_program, chosen) => {
    if (chosen === plugin) {
      addPluginVerbs(plugin);
    }
  });
}
