import { refuseProblems } from "../../../shared/failure.ts";
import type { JsonObject } from "../../../shared/json-object.ts";
import type { Fault } from "../base/config/fault.ts";
import type { JsonPath } from "../base/config/problem.ts";
import { outline, parseOrRefuse } from "../base/config/toml-outline.ts";

const MAX_DEPTH = 64;

/** A manifest that is TOML. No rule of the format has been applied yet. */
export interface TomlDocument {
  file: string;
  value: JsonObject;
  /** The line of a field or, if it has none of its own, of the nearest thing around it. */
  lineOf(path: JsonPath): number;
  /** Values that TOML has and JSON, in which they would be shown, hashed and sent, has not. */
  faults: Fault[];
}

function whyNotJson(value: unknown): string | undefined {
  if (value instanceof Date) {
    return "A manifest cannot hold a date or a time.";
  }
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) {
    return "The number is too large, or is not finite.";
  }
  return undefined;
}

function valueFaults(file: string, value: unknown, path: JsonPath): Fault[] {
  if (path.length > MAX_DEPTH) {
    const message = `The manifest nests more than ${MAX_DEPTH} levels deep.`;
    throw refuseProblems("limit-exceeded", [{ file, message, fix: "Flatten it." }]);
  }
  const message = whyNotJson(value);
  if (message !== undefined) {
    return [{ path, message, fix: "Put it in quotes, or write an ordinary number." }];
  }
  const children = typeof value === "object" ? Object.entries(value ?? {}) : [];
  return children.flatMap(([key, child]) =>
    valueFaults(file, child, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

/** By path as JSON. A `[[header]]` counts as the next position of its list. */
function linesOf(text: string): Map<string, number> {
  const lines = new Map<string, number>();
  const positions = new Map<string, number>();
  for (const { path: keys, line, start, end } of outline(text)) {
    const opensItem = text.slice(start, end).trimStart().startsWith("[[");
    const path: JsonPath = [];
    for (const [index, key] of keys.entries()) {
      path.push(key);
      const list = JSON.stringify(path);
      lines.set(list, lines.get(list) ?? line);
      if (opensItem && index === keys.length - 1) {
        positions.set(list, (positions.get(list) ?? -1) + 1);
      }
      const position = positions.get(list);
      if (position !== undefined) {
        path.push(position);
      }
    }
    lines.set(JSON.stringify(path), line);
  }
  return lines;
}

export function parseDocument(file: string, written: string): TomlDocument {
  // Otherwise a text of several lines, and so the command hash, would depend on the editor.
  const text = written.replaceAll("\r\n", "\n");
  const value = parseOrRefuse(text, (message, fix, line) =>
    refuseProblems("invalid-package", [{ file, line, message, fix }]),
  );
  let lines: Map<string, number> | undefined;

  function lineOf(path: JsonPath): number {
    lines ??= linesOf(text);
    const line = lines.get(JSON.stringify(path));
    return line ?? (path.length > 1 ? lineOf(path.slice(0, -1)) : 1);
  }

  return { file, value, lineOf, faults: valueFaults(file, value, []) };
}
