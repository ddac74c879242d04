export type Token =
  | { type: "word"; text: string; assigns: boolean; globs: boolean }
  | { type: "separator" | "redirection"; text: string };

export interface Tokens {
  /** The last is always a separator. */
  tokens: Token[];
  /** The scripts inside `$( )` and backticks. */
  substitutions: string[];
  /** Whether a word's value is known only when it runs, or the syntax is broken. */
  opaque: boolean;
}

interface Reader extends Tokens {
  script: string;
  at: number;
}

const BLANK = /[ \t]+|\\\n|#[^\n]*/y;
const REDIRECTION = /\d?(?:<<<|<<-?|<>|<&|<|>>|>&|>\||>)/y;
const SEPARATOR = /[;&|()\n]/y;
const ASSIGNMENT = /[A-Za-z_]\w*\+?=/y;
const PLAIN = /[^ \t\n;&|()<>'"\\$`]+/y;
const PLAIN_IN_QUOTES = /[^"\\$`]+/y;
const CONTROL = /[^\P{Cc}\t\n]/u;

function take(reader: Reader, pattern: RegExp): string | undefined {
  pattern.lastIndex = reader.at;
  const text = pattern.exec(reader.script)?.[0];
  reader.at += text?.length ?? 0;
  return text;
}

/** From after the opening mark to before the closing one. */
function takeEnclosed(reader: Reader, mark: string): string {
  const start = reader.at + 1;
  const found = reader.script.indexOf(mark, start);
  const end = found === -1 ? reader.script.length : found;
  reader.opaque ||= found === -1;
  reader.at = end + 1;
  return reader.script.slice(start, end);
}

function takeParenthesised(reader: Reader): string {
  const start = reader.at + 1;
  let depth = 0;
  do {
    const character = reader.script[reader.at++];
    depth += Number(character === "(") - Number(character === ")");
  } while (depth > 0 && reader.at < reader.script.length);
  return reader.script.slice(start, depth === 0 ? reader.at - 1 : reader.at);
}

/** Keeps the expansion as it is written, because its value cannot be known. */
function takeExpansion(reader: Reader, quoted: boolean): string {
  const start = reader.at;
  reader.opaque = true;
  if (reader.script[start] === "`") {
    reader.substitutions.push(takeEnclosed(reader, "`"));
    return reader.script.slice(start, reader.at);
  }
  const next = reader.script[++reader.at];
  if (next === "(") {
    reader.substitutions.push(takeParenthesised(reader));
  }
  const startsString = !quoted && (next === "'" || next === '"');
  return startsString ? "" : reader.script.slice(start, reader.at);
}

function takeEscape(reader: Reader, quoted: boolean): string {
  const next = reader.script[reader.at + 1] ?? "";
  reader.opaque ||= next === "";
  reader.at += 2;
  if (next === "\n") {
    return "";
  }
  return quoted && !'"\\$`'.includes(next) ? `\\${next}` : next;
}

function takeDoubleQuoted(reader: Reader): string {
  let text = "";
  reader.at += 1;
  while (reader.at < reader.script.length) {
    const character = reader.script[reader.at];
    if (character === '"') {
      reader.at += 1;
      return text;
    }
    text +=
      character === "\\"
        ? takeEscape(reader, true)
        : (take(reader, PLAIN_IN_QUOTES) ?? takeExpansion(reader, true));
  }
  reader.opaque = true;
  return text;
}

/** Undefined where the word ends. */
function takeSpecial(reader: Reader): string | undefined {
  switch (reader.script[reader.at]) {
    case "'":
      return takeEnclosed(reader, "'");
    case '"':
      return takeDoubleQuoted(reader);
    case "\\":
      return takeEscape(reader, false);
    case "$":
    case "`":
      return takeExpansion(reader, false);
    default:
      return undefined;
  }
}

function takeWord(reader: Reader): Token {
  const assignment = take(reader, ASSIGNMENT);
  let text = assignment ?? "";
  let unquoted = "";
  for (;;) {
    const plain = take(reader, PLAIN);
    const piece = plain ?? takeSpecial(reader);
    if (piece === undefined) {
      break;
    }
    text += piece;
    unquoted += plain ?? "";
  }
  const expandsBraces = unquoted.includes("{") && /,|\.\./.test(unquoted);
  reader.opaque ||= expandsBraces;
  const globs = text !== "[" && /[*?[]/.test(unquoted);
  return { type: "word", text, assigns: assignment !== undefined, globs };
}

function takeToken(reader: Reader): Token {
  const redirection = take(reader, REDIRECTION);
  if (redirection !== undefined) {
    // The lines of a here-document are read on as commands, which errs on the side of denying.
    reader.opaque ||= redirection.includes("<<");
    return { type: "redirection", text: redirection };
  }
  const separator = take(reader, SEPARATOR);
  return separator === undefined ? takeWord(reader) : { type: "separator", text: separator };
}

export function readTokens(script: string): Tokens {
  const opaque = CONTROL.test(script) || script.includes("((");
  const reader: Reader = { script, at: 0, tokens: [], substitutions: [], opaque };
  while (reader.at < script.length) {
    if (take(reader, BLANK) === undefined) {
      reader.tokens.push(takeToken(reader));
    }
  }
  reader.tokens.push({ type: "separator", text: "\n" });
  return reader;
}
