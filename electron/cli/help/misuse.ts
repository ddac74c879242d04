import type { Command, CommanderError } from "commander";
import type { Refusal } from "../../../shared/failure.ts";
import { usage } from "../invocation.ts";
import { examplesOf, wordsOf } from "./examples.ts";

/** What other package managers call it, where a guess from the spelling would be wrong. */
const OTHER_NAMES = new Map([
  ["uninstall", "remove"],
  ["delete", "remove"],
  ["rm", "remove"],
  ["upgrade", "update"],
  ["info", "show"],
  ["init", "new"],
  ["create", "new"],
]);

/** The innermost command that a parsed line names. */
function namedCommand(command: Command): Command {
  const [word = ""] = command.args;
  const member = command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
  return member === undefined ? command : namedCommand(member);
}

function causeOf(command: Command, { code, message }: CommanderError): string {
  const [word = ""] = command.args;
  const members = command.commands.map((each) => each.name());
  const name = wordsOf(command).join(" ");
  if (command.parent === null && OTHER_NAMES.has(word)) {
    return `Unknown command '${word}'. Did you mean ${OTHER_NAMES.get(word)}?`;
  }
  // A group hands a word that it does not know to its `list`, which would be named in its place.
  const lacksMember = code === "commander.help" || code === "commander.excessArguments";
  if (command.parent !== null && members.length > 0 && lacksMember) {
    return `${name} takes one of: ${members.join(", ")}.`;
  }
  return message
    .replace(/^error: (.)/, (_all, first: string) => first.toUpperCase())
    .replace(/\.?\n\((Did you mean .*)\)$/, ". $1")
    .replace(/[^.?]$/, "$&.");
}

/** Commander's complaint as a refusal, which points at the help of the command that was meant. */
export function misuse(program: Command, error: CommanderError): Refusal {
  const command = namedCommand(program);
  const help = `Run \`${wordsOf(command).join(" ")} --help\``;
  const [example] = command.parent === null ? [] : examplesOf(command);
  const hint = example === undefined ? `${help}.` : `${help}. For example: ${example}`;
  return usage(causeOf(command, error), hint);
}
