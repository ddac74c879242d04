import type { Problem } from "../../../../shared/failure.ts";
import type { Hint } from "../../../../shared/hint.ts";
import { isObject, type JsonObject } from "../../../../shared/json-object.ts";
import { type JsonPath, problemAt, quoteName } from "./problem.ts";

const SHORT_WORD = /^[\w.:/-]{1,40}$/;

/** A problem whose file and line are not filled in yet. */
export interface Fault {
  path: JsonPath;
  message: string;
  fix: Hint;
}

export type Wording = Omit<Fault, "path">;

interface Lined {
  file: string;
  lineOf(path: JsonPath): number;
}

export interface Entry {
  path: JsonPath;
  fields: JsonObject;
}

/**
 * The objects in one of an entry's lists. Rules run even when the schema fails, so that an author
 * sees everything at once, and they pass over what the schema has already reported.
 */
export function entriesOf(parent: Entry, key: string): Entry[] {
  const list = parent.fields[key];
  if (!Array.isArray(list)) {
    return [];
  }
  return list.flatMap((fields: unknown, index) =>
    isObject(fields) ? [{ path: [...parent.path, key, index], fields }] : [],
  );
}

/** Empty when the list is absent, and undefined when it is not a list of text. */
export function wordsOf(entry: Entry, key: string): string[] | undefined {
  const { [key]: list = [] } = entry.fields;
  return Array.isArray(list) && list.every((item) => typeof item === "string") ? list : undefined;
}

export function faultAt(entry: Entry, key: string, message: string, fix: Hint): Fault {
  return { path: [...entry.path, key], message, fix };
}

/** Such as `["read", "grep"]`, ready to paste into a manifest. */
export function jsonList(words: string[]): string {
  return `[${words.map((word) => JSON.stringify(word)).join(", ")}]`;
}

/** Follows ajv's JSON pointer, to tell list positions from keys and to find the value. */
export function follow(manifest: JsonObject, pointer: string): { path: JsonPath; value: unknown } {
  const path: JsonPath = [];
  let value: unknown = manifest;
  for (const escaped of pointer.split("/").slice(1)) {
    const key = escaped.replaceAll("~1", "/").replaceAll("~0", "~");
    path.push(Array.isArray(value) ? Number(key) : key);
    value = (value as JsonObject)[key];
  }
  return { path, value };
}

export function notAllowed(value: unknown, allowed: unknown[]): Wording {
  // Longer text may be a prompt or a secret that landed in the wrong field.
  const isWord = typeof value === "string" && SHORT_WORD.test(value);
  const choices = allowed.map((choice) => JSON.stringify(choice)).join(", ");
  return {
    message: `${isWord ? quoteName(value) : "This value"} is not allowed here.`,
    fix: allowed.length > 1 ? `Use one of ${choices}.` : `Use ${choices}.`,
  };
}

/** A field that the schema rejects needs no second message from a later rule. */
export function withoutRepeats(shape: Fault[], rules: Fault[]): Fault[] {
  const byField = new Map<string, Fault>();
  for (const fault of shape) {
    const field = JSON.stringify(fault.path);
    byField.set(field, byField.get(field) ?? fault);
  }
  return [...byField.values(), ...rules.filter(({ path }) => !byField.has(JSON.stringify(path)))];
}

/** Gives faults their file and line, in the order in which an author reads them. */
export function toProblems({ file, lineOf }: Lined, faults: Fault[]): Problem[] {
  return faults
    .map(({ path, message, fix }) => ({ path, details: { line: lineOf(path), message, fix } }))
    .sort((a, b) => a.details.line - b.details.line)
    .map(({ path, details }) => problemAt(file, path, details));
}
