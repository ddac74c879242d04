import { Refusal } from "../../../../shared/failure.ts";
import type { CommandArgument, ProgramCommand } from "../../../../shared/program.ts";
import { quoteName } from "../../base/config/problem.ts";
import { checkToolArguments } from "./tool-arguments.ts";

/** The field for words past the declared arguments, when a command is called as a tool. */
const REST = "more_words";

/** By the name that manifests and JSON Schema share. Any other type is text. */
const WORD_TYPES = new Map([
  ["number", { shape: /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i, wanted: "a number" }],
  ["integer", { shape: /^[+-]?\d+$/, wanted: "a whole number" }],
  ["boolean", { shape: /^(true|false)$/, wanted: "true or false" }],
]);

const schemas = new WeakMap<ProgramCommand, Record<string, unknown>>();

function mustBeGiven(arg: CommandArgument): boolean {
  return arg.required && arg.default === undefined;
}

function refuse({ name, args }: ProgramCommand, fault: string): Refusal {
  const places = args.map((arg) => (mustBeGiven(arg) ? `<${arg.name}>` : `[${arg.name}]`));
  const hint = `Use it as: ${[name, ...places].join(" ")}`;
  return new Refusal("invalid-input", `${name} ${fault}`, hint);
}

/** The words that a command is given, with defaults filled in. Further words are passed on. */
export function commandWords(command: ProgramCommand, given: (string | undefined)[]): string[] {
  const words = [...given];
  for (const [index, arg] of command.args.entries()) {
    const word = given[index];
    const type = WORD_TYPES.get(arg.type);
    if (word === undefined && mustBeGiven(arg)) {
      throw refuse(command, `needs its argument ${quoteName(arg.name)}.`);
    }
    if (word !== undefined && type?.shape.test(word) === false) {
      throw refuse(command, `needs ${type.wanted} for ${quoteName(arg.name)}.`);
    }
    words[index] = word ?? arg.default;
  }
  // A program knows its arguments by position, so nothing can follow one that is left out.
  const gap = words.indexOf(undefined);
  if (gap !== -1 && given.slice(gap).some((word) => word !== undefined)) {
    const name = quoteName(command.args[gap]?.name ?? "");
    throw refuse(command, `needs ${name} when a later argument is given.`);
  }
  return words.slice(0, gap === -1 ? undefined : gap).filter((word) => word !== undefined);
}

function propertyOf({ type, description, default: fallback }: CommandArgument): object {
  const notes = [description, fallback === undefined ? undefined : `Default: ${fallback}`];
  return {
    type: WORD_TYPES.has(type) ? type : "string",
    description: notes.filter(Boolean).join("\n") || undefined,
  };
}

/** Its arguments as the input schema of a tool. */
export function commandSchema(command: ProgramCommand): Record<string, unknown> {
  const rest = { type: "array", items: { type: "string" }, description: "Any further arguments." };
  const named = new Map(command.args.map((arg) => [arg.name, propertyOf(arg)]));
  const schema = schemas.get(command) ?? {
    type: "object",
    properties: Object.fromEntries(named.has(REST) ? named : [...named, [REST, rest]]),
    required: [...new Set(command.args.filter(mustBeGiven).map(({ name }) => name))],
    additionalProperties: false,
  };
  schemas.set(command, schema);
  return schema;
}

/** The words that a tool's input stands for, with a hole for each argument that it leaves out. */
export async function wordsOfInput(
  command: ProgramCommand,
  input: Record<string, unknown>,
): Promise<(string | undefined)[]> {
  await checkToolArguments(commandSchema(command), input);
  const named = command.args.map(({ name }) =>
    Object.hasOwn(input, name) ? String(input[name]) : undefined,
  );
  const rest = input[REST];
  return Array.isArray(rest) ? [...named, ...rest] : named;
}
