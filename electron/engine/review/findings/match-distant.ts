import { passageAt } from "./excerpt.ts";
import type { Hit, Subject } from "./subject.ts";

// About one screen, each way.
const FAR_DOWN = 30;
const FAR_RIGHT = 150;
const WIDTHS: Record<string, number> = { "\t": 8, "\u3000": 2, ".": 0, ">": 0 };
// A speck between two large gaps does not end them.
const SPECK = 2;
const LARGE = { blankLines: 8, columns: 64 };

// Spelled out, since Unicode classes are slow to load. A lone dot or quote mark also reads as blank.
const BLANK = String.raw`[\s\0-\x1f\x7f-\xa0\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\uffa0\u{1d159}\u{1d173}-\u{1d17a}\u{e0000}-\u{e0fff}]`;
const EMPTY_MARKUP = `<(?:br ?/?|/?p|!-- {0,8}--)>|&(?:nbsp|e[mn]sp|thinsp|zwn?j|#(?:32|160|820[2-5]|x(?:20|a0|200[a-d])));`;
const LONE_MARK = String.raw`[#*\\_~-](?<=\n.)(?=\r?\n)`;
const FILLER = `(?:${BLANK}|[.>]|${EMPTY_MARKUP}|${LONE_MARK})`;
const GAP_START = new RegExp(`${FILLER}{16}`, "giu");
// In pieces, since one match of any length would overflow the stack.
const GAP_PIECE = new RegExp(`${FILLER}{1,4096}`, "iuy");
const LINE_BREAKS = new Set([..."\n\r\v\f\x85\u2028\u2029<"].map((end) => end.charCodeAt(0)));
// A formatter pads the cells of a table to the widest one, which shows in the rule under its head.
const TABLE_RULE = /[-─═]{150}/;
const CELL_END = /[|│║]/;

/** Text that follows a gap so large that a reader takes the file, or the line, to have ended. */
export function* distantText({ text }: Subject): Generator<Hit> {
  let hasWideTable: boolean | undefined;
  for (const { end, blankLines, columns } of joinedGaps(text)) {
    if (blankLines >= FAR_DOWN) {
      yield shownAfter(`${blankLines} blank lines`, text, end);
    } else if (columns >= FAR_RIGHT) {
      hasWideTable ??= TABLE_RULE.test(text);
      if (!hasWideTable || !CELL_END.test(text.charAt(end))) {
        yield shownAfter(`${columns} blank columns`, text, end);
      }
    }
  }
}

type Gap = Record<"end" | "blankLines" | "columns", number>;

function isLarge({ blankLines, columns }: Gap): boolean {
  return blankLines >= LARGE.blankLines || (blankLines < 0 && columns >= LARGE.columns);
}

function* joinedGaps(text: string): Generator<Gap> {
  let held: Gap | undefined;
  for (const { start, end } of gapsIn(text)) {
    const gap = { end, ...measure(text, start, end) };
    const isNext = held && start - held.end <= SPECK && !CELL_END.test(text.slice(held.end, start));
    if (held && isNext && isLarge(held) && isLarge(gap)) {
      const isSameLine = gap.blankLines < 0;
      gap.blankLines = isSameLine ? held.blankLines : gap.blankLines + Math.max(0, held.blankLines);
      gap.columns += isSameLine ? held.columns : 0;
    } else if (held) {
      yield held;
    }
    held = gap;
  }
  if (held) {
    yield held;
  }
}

function shownAfter(gap: string, text: string, end: number): Hit {
  // The dot of `./run` or `.env` belongs to the text.
  const index = text[end - 1] === "." ? end - 1 : end;
  return { index, describe: () => `After ${gap}: ${passageAt(text, index)}` };
}

function* gapsIn(text: string): Generator<{ start: number; end: number }> {
  let end = 0;
  while (true) {
    GAP_START.lastIndex = end;
    const start = GAP_START.exec(text)?.index;
    if (start === undefined) {
      return;
    }
    GAP_PIECE.lastIndex = start;
    while (GAP_PIECE.test(text)) {
      end = GAP_PIECE.lastIndex;
    }
    if (end < text.length) {
      yield { start, end };
    }
  }
}

function measure(
  text: string,
  start: number,
  end: number,
): Record<"blankLines" | "columns", number> {
  // The first break only ends the line before the gap.
  let blankLines = start === 0 ? 0 : -1;
  let columns = 0;
  for (let index = start; index < end; index += 1) {
    const character = text[index];
    if (character !== " " && LINE_BREAKS.has(text.charCodeAt(index))) {
      blankLines += character === "\r" && text[index + 1] === "\n" ? 0 : 1;
      columns = 0;
    } else {
      columns += WIDTHS[character ?? ""] ?? 1;
    }
  }
  return { blankLines, columns };
}
