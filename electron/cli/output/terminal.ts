import { revealHidden, revealOnOneLine } from "../../../shared/hidden-text.ts";
import { adviceJson } from "./hints.ts";

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export type Style = keyof typeof STYLES;

export interface Styled {
  text: string;
  style?: Style;
  /** Keeps tabs, and shows a carriage return, as a file's own lines need. */
  verbatim?: boolean;
}

export type Span = string | Styled;

/** Output is built from spans so that one place escapes all of it, package text or not. */
export type Line = Span | Span[];

export function styled(style: Style, text: string): Styled {
  return { style, text };
}

function renderSpan(span: Span, colour: boolean): string {
  if (typeof span === "string") {
    return revealOnOneLine(span);
  }
  const text = span.verbatim ? revealHidden(span.text) : revealOnOneLine(span.text);
  return colour && span.style ? `\u001b[${STYLES[span.style]}m${text}\u001b[0m` : text;
}

function render(line: Line, colour: boolean): string {
  const spans = Array.isArray(line) ? line : [line];
  return `${spans.map((span) => renderSpan(span, colour)).join("")}\n`;
}

export function print(lines: Line[], stream: NodeJS.WriteStream = process.stdout): void {
  const colour = stream.isTTY === true && stream.hasColors();
  stream.write(lines.map((line) => render(line, colour)).join(""));
}

/** JSON escapes only the first 32 controls. These others can also steer a terminal. */
export function printJson(value: object): void {
  const json = adviceJson(value).replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  process.stdout.write(`${json}\n`);
}
