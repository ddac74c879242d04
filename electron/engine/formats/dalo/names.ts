import type { Fault } from "../../base/config/fault.ts";
import { type JsonPath, quoteName } from "../../base/config/problem.ts";
import { whyNotPortable } from "../../base/snapshot/portable-name.ts";

export interface Grammar {
  pattern: RegExp;
  /** Completes "Use …". */
  words: string;
}

const MAX_NAME = 128;

export const KEBAB: Grammar = {
  pattern: /^[a-z0-9]+(?:-[a-z0-9]+)*$/,
  words: "lower-case letters and digits joined by single hyphens, such as code-review",
};

export const STABLE_ID: Grammar = {
  pattern: /^[a-z0-9]+(?:[.-][a-z0-9]+)*$/,
  words: "lower-case letters and digits joined by single dots or hyphens",
};

export const SOURCE_ID: Grammar = {
  pattern: /^(?!\.\.?$)[\w.-]+$/,
  words: "ASCII letters, digits, dots, underscores and hyphens",
};

export const INPUT_NAME: Grammar = {
  pattern: /^[a-z][a-z0-9_]*$/,
  words: "lower-case letters, digits and underscores, starting with a letter",
};

export const VARIABLE: Grammar = {
  pattern: /^[A-Z_][A-Z0-9_]*$/,
  words: "capital letters, digits and underscores, not starting with a digit",
};

export const RUNTIME_VERSION: Grammar = {
  pattern: /^[A-Za-z0-9.+<>= -]+$/,
  words: "letters, digits, spaces and . + < > = -, such as >=3.11",
};

export function follows({ pattern }: Grammar, name: string): boolean {
  return name.length <= MAX_NAME && pattern.test(name);
}

export function fixFor({ words }: Grammar): string {
  return `Use ${words}, and at most ${MAX_NAME} characters.`;
}

/** What a skill, agent or instruction pack may be called. It becomes a file name. */
export function isSlotName(name: string): boolean {
  return /^(?!\.)[a-z0-9._-]{1,120}$/.test(name) && whyNotPortable(name) === undefined;
}

export function* nameFaults(
  path: JsonPath,
  name: string | undefined,
  grammar: Grammar,
): Iterable<Fault> {
  if (name !== undefined && !follows(grammar, name)) {
    yield { path, message: `${quoteName(name)} is not valid here.`, fix: fixFor(grammar) };
  }
}

/** A fault for each value that an earlier one of the list already gave. */
export function* repeatFaults(
  values: string[],
  pathOf: (index: number) => JsonPath,
): Iterable<Fault> {
  const seen = new Set<string>();
  for (const [index, value] of values.entries()) {
    if (seen.has(value)) {
      const message = `${quoteName(value)} is given twice.`;
      yield { path: pathOf(index), message, fix: "Remove or rename one of the two." };
    }
    seen.add(value);
  }
}
