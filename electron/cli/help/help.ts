import { type Command, Help } from "commander";
import { examplesOf } from "./examples.ts";
import { allCommands, dailyCommands } from "./overview.ts";

const SOURCES = `A source is a folder, a manifest, an archive, bundled:<id>, npm:<name>,
owner/repo[/path][#ref] on GitHub, or git+https://<host>/<path>.`;

const ACCEPTING = `Without --accept, a terminal shows what there is to approve and asks.
A script has to give the hash that a person has read.`;

const EVERYWHERE = "Every command also takes -C <dir>, --global and --json.";

/** `import` approves nothing, and `tools` lists, so neither asks for a missing pin. */
const NEVER_ASK = ["import", "tools"];

function notesOn(command: Command): string[] {
  const takesSource = command.registeredArguments.some((each) => each.name().startsWith("source"));
  const takesPin = command.options.some(({ long }) => long === "--accept");
  return [
    ...(takesSource ? [SOURCES] : []),
    ...(takesPin && !NEVER_ASK.includes(command.name()) ? [ACCEPTING] : []),
  ];
}

export function formatHelp(command: Command, helper: Help): string {
  if (command.parent === null) {
    return command.args.includes("--all") ? allCommands(command) : dailyCommands(command);
  }
  const examples = examplesOf(command).map((line) => `  ${line}`);
  const paragraphs = [
    Help.prototype.formatHelp.call(helper, command, helper).trimEnd(),
    ...notesOn(command),
    ["Examples:", ...examples].join("\n"),
    EVERYWHERE,
  ];
  return `${paragraphs.join("\n\n")}\n`;
}
