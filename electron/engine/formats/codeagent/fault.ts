import { isObject, type JsonObject, type JsonPath } from "../json.ts";

/** A problem whose file and line are not filled in yet. */
export interface Fault {
  path: JsonPath;
  message: string;
  fix: string;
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

export function faultAt(entry: Entry, key: string, message: string, fix: string): Fault {
  return { path: [...entry.path, key], message, fix };
}

/** Such as `["read", "grep"]`, ready to paste into a manifest. */
export function jsonList(words: string[]): string {
  return `[${words.map((word) => JSON.stringify(word)).join(", ")}]`;
}
