import { isDeepStrictEqual } from "node:util";
import {
  isTable,
  outline,
  parseToml,
  type Statement,
  startsWith,
  type Table,
  tomlString,
} from "../../base/config/toml-outline.ts";

/** Sets the string at a key, or removes it. A new key goes first or last in its table. */
export interface TomlChange {
  path: string[];
  value?: string;
  place?: "first" | "last";
}

function keyText(path: string[]): string {
  return path.map((key) => (/^[A-Za-z_]+$/.test(key) ? key : tomlString(key))).join(".");
}

function splice(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}

function insertLines(text: string, at: number, lines: string[]): string {
  const lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
  const opening = at > 0 && text[at - 1] !== "\n" ? lineBreak : "";
  return splice(text, at, at, opening + lines.map((line) => line + lineBreak).join(""));
}

function add(text: string, statements: Statement[], change: Required<TomlChange>): string {
  const { path, value, place } = change;
  const table = path.slice(0, -1);
  const siblings = statements.filter(
    (each) => startsWith(each.path, table) && each.table.length <= table.length,
  );
  const [first] = siblings;
  const neighbour = place === "first" ? first : siblings.at(-1);
  const assignment = `${keyText(path.slice(neighbour?.table.length ?? table.length))} = ${tomlString(value)}`;
  if (neighbour !== undefined) {
    const before = place === "first" && neighbour.value !== undefined;
    return insertLines(text, before ? neighbour.start : neighbour.end, [assignment]);
  }
  if (table.length === 0) {
    return insertLines(text, 0, [assignment]);
  }
  const gap = text === "" ? [] : [""];
  return insertLines(text, text.length, [...gap, `[${keyText(table)}]`, assignment]);
}

/** A comment on the same line stays. */
function remove(text: string, { start, end, value }: Statement): string {
  const comment = text.slice(value?.end, end).trimStart();
  return splice(text, start, end, comment);
}

function rewrite(text: string, { path, value, place = "last" }: TomlChange): string {
  const statements = outline(text);
  const existing = statements.find((each) => isDeepStrictEqual(each.path, path));
  if (value === undefined) {
    return existing?.value === undefined ? text : remove(text, existing);
  }
  return existing?.value === undefined
    ? add(text, statements, { path, value, place })
    : splice(text, existing.value.start, existing.value.end, tomlString(value));
}

function leaves(table: Table, prefix: string[] = []): [string, unknown][] {
  return Object.entries(table).flatMap(([key, value]): [string, unknown][] => {
    const path = [...prefix, key];
    return isTable(value) ? leaves(value, path) : [[JSON.stringify(path), value]];
  });
}

function valuesOf(text: string): Map<string, unknown> | undefined {
  try {
    return new Map(leaves(parseToml(text)));
  } catch {
    return undefined;
  }
}

/**
 * Changes one value and no other byte. Undefined where the result would not read back as exactly
 * that, as inside an inline table.
 */
export function changeToml(text: string, change: TomlChange): string | undefined {
  const expected = new Map(valuesOf(text));
  if (change.value === undefined) {
    expected.delete(JSON.stringify(change.path));
  } else {
    expected.set(JSON.stringify(change.path), change.value);
  }
  const changed = rewrite(text, change);
  return isDeepStrictEqual(valuesOf(changed), expected) ? changed : undefined;
}
