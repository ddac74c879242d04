import { text } from "node:stream/consumers";
import type { Argument, Command, Option } from "commander";
import { AGENT_IDS } from "../../../shared/delivery.ts";
import { installedIds } from "../../engine/api/installed-ids.ts";
import { addPluginVerbs } from "../groups/plugin.ts";
import { workspaceOf } from "../invocation.ts";

/** A clone chooses the names of its folders, and bash puts a word into the line unquoted. */
const PLAIN_WORD = /^[\p{L}\p{N}\p{M}_.-]+$/u;

interface Position {
  command: Command;
  /** How many of its arguments are given. */
  given: number;
  /** The flag whose value comes next. */
  flag?: Option;
  values: { workspace?: string; global?: boolean };
}

function flagsOf(command: Command): Option[] {
  return [...command.options, ...(command.parent ? flagsOf(command.parent) : [])];
}

function memberNamed(command: Command, word: string): Command | undefined {
  const member = command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
  if (member?.name() === "plugin") {
    addPluginVerbs(member);
  }
  return member;
}

function after(at: Position, word: string): Position {
  if (at.flag !== undefined) {
    const values = { ...at.values, [at.flag.attributeName()]: word };
    return { ...at, flag: undefined, values };
  }
  const flag = flagsOf(at.command).find(({ short, long }) => word === short || word === long);
  if (flag?.required) {
    return { ...at, flag };
  }
  if (word.startsWith("-")) {
    return flag ? { ...at, values: { ...at.values, [flag.attributeName()]: true } } : at;
  }
  const member = at.given === 0 ? memberNamed(at.command, word) : undefined;
  return member ? { ...at, command: member } : { ...at, given: at.given + 1 };
}

function valuesOf(argument: Argument | undefined, { command, values }: Position): string[] {
  if (argument?.name() === "id" || argument?.name() === "source-or-id") {
    return installedIds(workspaceOf(values), command.optsWithGlobals().only);
  }
  return argument?.name() === "agent" ? AGENT_IDS : (argument?.argChoices ?? []);
}

function wordsAt(at: Position, isHelp: boolean): string[] {
  const { command, given, flag } = at;
  if (flag !== undefined) {
    return flag.flags.endsWith("<agent>") ? AGENT_IDS : (flag.argChoices ?? []);
  }
  const members = given === 0 ? command.commands.map((each) => each.name()) : [];
  if (isHelp) {
    return members;
  }
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[given] ?? (last?.variadic ? last : undefined);
  return [...members, ...(command.parent ? valuesOf(argument, at) : ["help"])];
}

/** `words` follow the program's name, and the last is the one being typed. */
function nextWords(program: Command, words: string[]): string[] {
  const typed = words.at(-1) ?? "";
  const isHelp = words.length > 1 && words[0] === "help";
  const start: Position = { command: program, given: 0, values: {} };
  const at = words.slice(isHelp ? 1 : 0, -1).reduce(after, start);
  const shown = flagsOf(at.command).filter(({ hidden }) => !hidden);
  const flags = isHelp ? ["--all"] : [...shown.flatMap(({ long }) => long ?? []), "--help"];
  const offered = new Set(typed.startsWith("-") ? flags : wordsAt(at, isHelp));
  return [...offered].filter((word) => word.startsWith(typed) && PLAIN_WORD.test(word)).sort();
}

export async function printNextWords(program: Command): Promise<void> {
  const words = (await text(process.stdin)).split(/\r?\n/).slice(1, -1);
  const lines = nextWords(program, words).map((word) => `${word}\n`);
  process.stdout.write(lines.join(""));
}
