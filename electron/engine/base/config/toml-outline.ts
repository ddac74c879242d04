import { parse, TomlError } from "smol-toml";
import type { Hint } from "../../../../shared/hint.ts";
import type { Wording } from "./fault.ts";
import { strayText } from "./stray-text.ts";

/** Where a header or an assignment is written, which the parser does not tell. */
export interface Statement {
  /** The whole key. A header's is its table's. */
  path: string[];
  /** The header that it is, or stands under. */
  table: string[];
  line: number;
  /** The start of its first line, and the end of its last, after the line break. */
  start: number;
  end: number;
  /** Absent for a header. */
  value?: { start: number; end: number };
}

export type Table = Record<string, unknown>;

const TOKEN =
  /"""(?:[^"\\]|\\.|"(?!""))*"{3,5}|'''.*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|#[^\n]*|[^\s"'#=[\]{}]+|[\n=[\]{}]/gs;

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && !Array.isArray(value) && !(value instanceof Date);
}

export function parseToml(text: string): Table {
  return parse(text, { integersAsBigInt: "asNeeded" });
}

function textFrom(text: string, { line, column }: TomlError): string {
  return (text.split(/\r?\n/)[line - 1] ?? "").slice(column - 1);
}

function parsersWording(error: TomlError): Wording {
  // The rest of the message quotes the file, which may hold secrets.
  const [cause] = error.message.split("\n");
  return { message: `${cause}.`, fix: "Correct that line." };
}

export function parseOrRefuse(
  text: string,
  refuse: (message: string, fix: Hint, line: number) => Error,
): Table {
  try {
    return parseToml(text);
  } catch (error) {
    if (!(error instanceof TomlError)) {
      throw error;
    }
    const { message, fix } = strayText(textFrom(text, error)) ?? parsersWording(error);
    throw refuse(message, fix, error.line);
  }
}

/** Any text as one TOML string on one line. */
export function tomlString(text: string): string {
  return JSON.stringify(text.replace(/\p{Surrogate}/gu, "\ufffd")).replaceAll("\x7f", "\\u007f");
}

function keyPath(key: string): string[] {
  const path: string[] = [];
  let value: unknown = parseToml(`${key} = 0`);
  while (isTable(value)) {
    const [name = ""] = Object.keys(value);
    path.push(name);
    value = value[name];
  }
  return path;
}

function statementOf(
  text: string,
  tokens: RegExpExecArray[],
  table: string[],
): Pick<Statement, "path" | "table" | "value"> {
  const start = tokens[0]?.index ?? 0;
  const end = (tokens.at(-1)?.index ?? 0) + (tokens.at(-1)?.[0].length ?? 0);
  if (text[start] === "[") {
    const path = keyPath(text.slice(start, end).replace(/^\[\[?|\]\]?$/g, ""));
    return { path, table: path };
  }
  const equals = tokens.findIndex(([token]) => token === "=");
  const path = [...table, ...keyPath(text.slice(start, tokens[equals]?.index))];
  return { path, table, value: { start: tokens[equals + 1]?.index ?? end, end } };
}

/** The statements of a text that is known to be valid TOML. */
export function outline(text: string): Statement[] {
  const statements: Statement[] = [];
  let tokens: RegExpExecArray[] = [];
  let depth = 0;
  let start = 0;
  let line = 1;
  for (const token of `${text}\n`.matchAll(TOKEN)) {
    const [content] = token;
    if (content === "\n" && depth === 0) {
      const end = Math.min(token.index + 1, text.length);
      if (tokens.length > 0) {
        const table = statements.at(-1)?.table ?? [];
        statements.push({ ...statementOf(text, tokens, table), line, start, end });
      }
      line += text.slice(start, end).split("\n").length - 1;
      start = end;
      tokens = [];
    } else if (!content.startsWith("#")) {
      depth += Number(content === "[" || content === "{");
      depth -= Number(content === "]" || content === "}");
      tokens.push(token);
    }
  }
  return statements;
}

export function startsWith(path: string[], prefix: Hint[]): boolean {
  return prefix.every((key, index) => path[index] === key);
}
