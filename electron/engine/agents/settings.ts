import { parse as parseJson } from "jsonc-parser";
import { TomlError } from "smol-toml";
import { readConfig } from "../base/config/file.ts";
import { parseToml } from "../base/config/toml-outline.ts";
import { type ValuePath, valueAt } from "../base/config/values.ts";
import { expectedFailure } from "../base/files/system-error.ts";

/** One of an agent's own files, parsed. */
export interface Settings {
  file: string;
  value: unknown;
}

/** A config that cannot be read is reported where it is written to. */
export function textAt(file: string): string {
  try {
    return readConfig(file)?.replace(/^\ufeff/, "") ?? "";
  } catch (error) {
    expectedFailure(error);
    return "";
  }
}

export function readSettings(file: string): Settings {
  try {
    const text = textAt(file);
    return { file, value: file.endsWith(".toml") ? parseToml(text) : parseJson(text) };
  } catch (error) {
    // The JSON parser overflows the stack on a file that is nested too deeply.
    if (error instanceof TomlError || error instanceof RangeError) {
      return { file, value: undefined };
    }
    throw error;
  }
}

/** The value at `path` in each file that has one, in the order of the files. */
export function settingsAt(all: Settings[], ...path: ValuePath): Settings[] {
  return all
    .map(({ file, value }) => ({ file, value: valueAt(value, path) }))
    .filter(({ value }) => value !== undefined);
}

export function listIn(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
