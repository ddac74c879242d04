import { type ParseError, parse } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { isObject, type JsonObject } from "../../../../../shared/json-object.ts";
import { looksSecret } from "../../../formats/environment.ts";
import { fieldName, type GivenEntry, notAServer } from "./entry.ts";

/** The keys under which clients list their servers. VS Code's settings nest two of them. */
const TABLES = ["mcpServers", "servers", "mcp", "mcp_servers", "context_servers", "amp.mcpServers"];
const STARTS_OR_CONNECTS = ["command", "url", "httpUrl", "serverUrl", "transport"];
const JSON_START = /^(?:[{[]|\/[/*]|"[^"\n]*"\s*:)/;
const TOML_TABLE = /^[ \t]*\[mcp_servers[.\]]/m;
/** READMEs mark what they leave out with dots, and some write comments as a shell does. */
const FILLER_LINE = /^[ \t]*(?:(?:\.{3}|…),?[ \t]*|#.*)$/gm;
const FILLER_MEMBER = /(?<=[{,] ?)(?:\.{3}|…) ?(?:,(?= ?")|(?=\}))/g;
const MAX_NESTING = 64;

function notReadable(language: string, line: number): Error {
  return notAServer(
    `The ${language} has a mistake on line ${line}.`,
    "Look there for a missing comma, quotation mark or bracket, or copy it again.",
  );
}

/** The parser calls itself for each level. */
function assertShallow(text: string): void {
  let depth = 0;
  for (const [bracket] of text.matchAll(/[{}[\]]/g)) {
    depth = Math.max(0, depth + ("{[".includes(bracket) ? 1 : -1));
    if (depth > MAX_NESTING) {
      throw notAServer(`The JSON is nested more than ${MAX_NESTING} levels deep.`);
    }
  }
}

/** A whole value, or members that were cut out of an object. */
function readJson(text: string): unknown {
  assertShallow(text);
  let furthest = 0;
  for (const [before, after] of [
    ["", ""],
    ["{", "\n}"],
  ] as const) {
    const errors: ParseError[] = [];
    const whole = before + text.replace(/,\s*$/, "") + after;
    const value: unknown = parse(whole, errors, { allowTrailingComma: true });
    if (errors[0] === undefined) {
      return value;
    }
    furthest = Math.max(furthest, errors[0].offset - before.length);
  }
  throw notReadable("JSON", text.slice(0, furthest).split("\n").length);
}

function readToml(text: string): unknown {
  try {
    return parseToml(text);
  } catch (error) {
    throw error instanceof TomlError ? notReadable("TOML", error.line) : error;
  }
}

function isEntry(value: unknown): value is JsonObject {
  return isObject(value) && STARTS_OR_CONNECTS.some((key) => value[key] !== undefined);
}

function entryOf({ name, ...fields }: JsonObject, key?: string): GivenEntry {
  return { name: key ?? (typeof name === "string" ? name : undefined), fields };
}

function entriesIn(value: unknown): GivenEntry[] {
  if (Array.isArray(value)) {
    return value.filter(isEntry).map((each) => entryOf(each));
  }
  if (!isObject(value)) {
    return [];
  }
  const tables = TABLES.filter((key) => value[key] !== undefined && !isEntry(value[key]));
  if (tables.length > 0) {
    return tables.flatMap((key) => entriesIn(value[key]));
  }
  return isEntry(value)
    ? [entryOf(value)]
    : Object.entries(value).flatMap(([key, each]) => (isEntry(each) ? entryOf(each, key) : []));
}

/** VS Code marks an input as a password, where Plugseal goes by a field's name. */
function withSecretInputs(value: unknown): unknown {
  const { inputs } = [value, isObject(value) && value.mcp].findLast(hasInputs) ?? { inputs: [] };
  const ids = new Set(
    inputs.filter(isObject).flatMap(({ id, password }) => (password ? [id] : [])),
  );
  const json = JSON.stringify(value).replace(/\$\{input:([\w-]+)\}/g, (whole, id: string) =>
    ids.has(id) && !looksSecret(fieldName(id)) ? `\${input:${id}_secret}` : whole,
  );
  return JSON.parse(json);
}

function hasInputs(value: unknown): value is { inputs: unknown[] } {
  return isObject(value) && Array.isArray(value.inputs);
}

/** The servers in a piece of a client's config. Undefined where the text is not JSON or TOML. */
export function entriesInConfig(text: string): GivenEntry[] | undefined {
  const json = text.replace(FILLER_LINE, "").replace(FILLER_MEMBER, "");
  const isToml = TOML_TABLE.test(text);
  if (!isToml && !JSON_START.test(json.trimStart())) {
    return undefined;
  }
  const entries = entriesIn(isToml ? readToml(text) : withSecretInputs(readJson(json)));
  if (entries.length === 0) {
    throw notAServer('It holds no server: nothing in it has a "command" or a "url".');
  }
  return entries;
}
