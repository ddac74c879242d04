import { Refusal } from "../../../../shared/failure.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { tooLarge } from "./text-file.ts";

const MAX_OCCURRENCES = 1_000_000;

export interface Replacement {
  oldText: string;
  newText: string;
  replaceAll?: boolean;
}

/** Every start, overlaps included, by Knuth-Morris-Pratt: `indexOf` can take quadratic time. */
function occurrences(text: string, wanted: string): number[] {
  const fallback = new Uint32Array(wanted.length);

  function advance(matched: number, code: number): number {
    let length = matched;
    while (length > 0 && wanted.charCodeAt(length) !== code) {
      length = fallback[length - 1] ?? 0;
    }
    return wanted.charCodeAt(length) === code ? length + 1 : 0;
  }

  for (let index = 1; index < wanted.length; index++) {
    fallback[index] = advance(fallback[index - 1] ?? 0, wanted.charCodeAt(index));
  }
  const starts: number[] = [];
  let matched = 0;
  for (let index = 0; index < text.length; index++) {
    matched = advance(matched, text.charCodeAt(index));
    if (matched === wanted.length) {
      starts.push(index + 1 - matched);
    }
    if (starts.length > MAX_OCCURRENCES) {
      const message = `"oldText" is in the file more than ${MAX_OCCURRENCES} times.`;
      throw new Refusal("limit-exceeded", message, "Use longer text, or a shell command.");
    }
  }
  return starts;
}

function withLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** Turns rising positions in `withLf(text)` into positions in `text`. */
function positionsIn(text: string): (position: number) => number {
  let real = 0;
  let passed = 0;
  return (position) => {
    for (; passed < position; passed++) {
      real += text.startsWith("\r\n", real) ? 2 : 1;
    }
    return real;
  };
}

function firstEnding(text: string): string | undefined {
  return text.match(/\r?\n/)?.[0];
}

/** CRLF and LF match each other. Text outside the matches stays exactly as it was. */
export function replaceText(
  text: string,
  replacement: Replacement,
): { text: string; count: number } {
  const wanted = withLf(replacement.oldText);
  const starts = occurrences(withLf(text), wanted);
  if (starts.length === 0) {
    throw new Refusal(
      "invalid-input",
      '"oldText" is not in the file.',
      "Read the file again and copy the text exactly, with its indentation.",
    );
  }
  if (starts.length > 1 && !replacement.replaceAll) {
    throw new Refusal(
      "invalid-input",
      `"oldText" is in the file ${starts.length} times.`,
      'Add the lines around it, or set "replaceAll".',
    );
  }
  const newLines = replacement.newText.split(/\r?\n/);
  const fileEnding = firstEnding(text) ?? firstEnding(replacement.newText) ?? "\n";
  const positionOf = positionsIn(text);
  let result = "";
  let count = 0;
  let end = 0;
  for (const start of starts) {
    if (start < end) {
      continue;
    }
    result += text.slice(positionOf(end), positionOf(start));
    end = start + wanted.length;
    const replaced = text.slice(positionOf(start), positionOf(end));
    result += newLines.join(firstEnding(replaced) ?? fileEnding);
    count++;
    if (result.length > MAX_FILE_BYTES) {
      throw tooLarge("The edited file");
    }
  }
  return { text: result + text.slice(positionOf(end)), count };
}
