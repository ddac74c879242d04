import type { DiffLine } from "../../shared/review.ts";
import type { CodeLine } from "./code-pages.ts";

const BETWEEN_WORDS = /(?<=\s)|(?=\r$)/;

function lengthOf(words: string[]): number {
  return words.join("").length;
}

/** Marks from the first word that differs to the last, because prose has very long lines. */
function emphasise(removed: CodeLine, added: CodeLine): void {
  const before = removed.text.split(BETWEEN_WORDS);
  const after = added.text.split(BETWEEN_WORDS);
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) {
    head += 1;
  }
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) {
    tail += 1;
  }
  const start = lengthOf(before.slice(0, head));
  const tailLength = lengthOf(before.slice(before.length - tail));
  removed.emphasis = { start, end: removed.text.length - tailLength };
  added.emphasis = { start, end: added.text.length - tailLength };
}

function withEmphasis(hunk: DiffLine[]): CodeLine[] {
  const lines: CodeLine[] = hunk.map((line) => ({ ...line }));
  let removed: CodeLine[] = [];
  let paired = 0;
  for (const line of lines) {
    if (line.change === "same") {
      removed = [];
      paired = 0;
    } else if (line.change === "removed") {
      removed.push(line);
    } else {
      const counterpart = removed[paired];
      paired += 1;
      if (counterpart !== undefined) {
        emphasise(counterpart, line);
      }
    }
  }
  return lines;
}

export function diffLines(hunks: DiffLine[][]): CodeLine[] {
  const gap: CodeLine = { text: "", change: "gap" };
  return hunks.flatMap((hunk) => [gap, ...withEmphasis(hunk)]).slice(1);
}

export function differsOnlyInLineEndings(hunks: DiffLine[][]): boolean {
  const lines = hunks.flat();
  const before = lines.filter(({ change }) => change !== "added").map(({ text }) => text);
  const after = lines.filter(({ change }) => change !== "removed").map(({ text }) => text);
  return (
    before.length > 0 &&
    before.length === after.length &&
    before.every((text, index) => text.replace(/\r$/, "") === after[index]?.replace(/\r$/, ""))
  );
}
