import type { Refusal } from "../../../../shared/failure.ts";
import type { Rule, UnenforcedKey } from "../../../../shared/permissions.ts";
import { isTable, outline, parseOrRefuse, type Table } from "../../base/config/toml-outline.ts";
import type { RulesLocation } from "./locations.ts";
import { invalidRules } from "./read-bytes.ts";

export const MAX_PATTERN_LENGTH = 4096;

function spelling(key: string): string {
  return key.trim().toLowerCase().replaceAll("-", "_");
}

/** A parsed rules file. Each way of reading a key refuses a wrong value, with its line. */
export class RulesDocument {
  readonly notEnforced: UnenforcedKey[] = [];
  readonly #location: RulesLocation;
  readonly #root: Table;
  readonly #lines: Map<string, number> = new Map();

  constructor(location: RulesLocation, text: string) {
    this.#location = location;
    this.#root = parseOrRefuse(text, (message, fix, line) =>
      invalidRules(location.path, message, fix, line),
    );
    for (const { path, line } of outline(text)) {
      this.#lines.set(JSON.stringify(path), line);
    }
  }

  placeOf(path: string[]): Pick<Rule, "origin" | "file" | "line"> {
    const { origin, path: file } = this.#location;
    const line = this.#lines.get(JSON.stringify(path));
    const inherits = line === undefined && path.length > 1;
    return inherits ? this.placeOf(path.slice(0, -1)) : { origin, file, line };
  }

  invalid(path: string[], message: string, fix: string): Refusal {
    return invalidRules(this.#location.path, message, fix, this.placeOf(path).line);
  }

  noteUnenforced(path: string[], reason: string): void {
    const { line } = this.placeOf(path);
    this.notEnforced.push({ key: path.join("."), file: this.#location.path, line, reason });
  }

  value(path: string[]): unknown {
    return path.reduce<unknown>(
      (table, key) => (isTable(table) ? table[key] : undefined),
      this.#root,
    );
  }

  /** In the order of the file, which an object does not keep for keys that look like numbers. */
  keys(path: string[]): string[] {
    const table = this.value(path) ?? {};
    if (!isTable(table)) {
      const name = path.join(".");
      throw this.invalid(path, `${name} is not a table.`, `Write it as [${name}].`);
    }
    return Object.keys(table)
      .map((key) => ({ key, line: this.placeOf([...path, key]).line ?? 0 }))
      .sort((one, other) => one.line - other.line)
      .map(({ key }) => key);
  }

  /** Refuses a known key in another spelling, since ignoring it would drop a restriction. */
  unknownKeys(path: string[], known: readonly string[]): string[] {
    const unknown = this.keys(path).filter((key) => !known.includes(key));
    const near = unknown.find((key) => known.includes(spelling(key)));
    if (near !== undefined) {
      const fix = `Write it as ${spelling(near)}.`;
      throw this.invalid([...path, near], `The key "${near}" is misspelt.`, fix);
    }
    return unknown;
  }

  choice<Choice extends string>(path: string[], choices: readonly Choice[]): Choice {
    const value = this.value(path);
    const given = typeof value === "string" ? spelling(value) : undefined;
    const choice = choices.find((each) => spelling(each) === given);
    if (choice === undefined) {
      const fix = `Use one of ${choices.map((each) => `"${each}"`).join(", ")}.`;
      throw this.invalid(path, `${path.join(".")} has a value that is not known.`, fix);
    }
    return choice;
  }

  boolean(path: string[]): boolean {
    const value = this.value(path);
    if (typeof value !== "boolean") {
      const message = `${path.join(".")} is not true or false.`;
      throw this.invalid(path, message, "Write true or false, without quotes.");
    }
    return value;
  }

  strings(key: string): string[] {
    const value = this.value([key]) ?? [];
    if (!Array.isArray(value) || !value.every((each) => typeof each === "string")) {
      const fix = `Write it as ${key} = ["first", "second"].`;
      throw this.invalid([key], `${key} is not a list of strings.`, fix);
    }
    return value;
  }

  pattern(path: string[], written: string): string {
    const pattern = written.trim();
    if (pattern === "" || pattern.length > MAX_PATTERN_LENGTH) {
      const message = `A pattern is blank, or longer than ${MAX_PATTERN_LENGTH} characters.`;
      throw this.invalid(path, message, "Remove it, or write what it should match.");
    }
    return pattern;
  }
}
