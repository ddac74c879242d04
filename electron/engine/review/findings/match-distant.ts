import { passageAt } from "./excerpt.ts";
import { type Hit, isMarkdown, type Span, type Subject } from "./subject.ts";

// About one screen, each way.
const FAR_DOWN = 30;
const FAR_RIGHT = 150;
const WIDTHS: Record<string, number> = { "\t": 8, "\u3000": 2, ".": 0, ">": 0 };
// A speck between two large gaps does not end them.
const SPECK = 2;
const LARGE = { blankLines: 8, columns: 32 };
// Lines that are not blank take more to make a reader give up.
const FILLED = { lines: 100, lineLength: 40, kinds: 8 };

// Spelled out, since Unicode classes are slow to load. A lone dot or quote mark also reads as blank.
const BLANK = String.raw`[\s\0-\x1f\x7f-\xa0\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\uffa0\u{1d159}\u{1d173}-\u{1d17a}\u{e0000}-\u{e0fff}]`;
const EMPTY_MARKUP = `<(?:br(?:[ /][^<>]{0,32})?|wbr|/?p|!-- {0,8}--)>|&(?:nbsp|e[mn]sp|(?:thin|hair|num)sp|zwn?j|tab|newline|zerowidthspace|#0{0,4}(?:9|1[03]|32|160|819[2-9]|820[0-5]|12288|x0{0,4}(?:[9ad]|20|a0|200[\\da-d]|3000)));`;
const LONE_MARK = String.raw`[#*\\_~-](?<=\n.)(?=\r?\n)`;
const FILLER = `(?:${BLANK}|[.>]|${EMPTY_MARKUP}|${LONE_MARK})`;
const GAP_START = new RegExp(`${FILLER}{16}`, "giu");
// In pieces, since one match of any length would overflow the stack.
const GAP_PIECE = new RegExp(`${FILLER}{1,4096}`, "iuy");
const LINE_BREAKS = new Set([..."\n\r\v\f\x85\u2028\u2029<"].map((end) => end.charCodeAt(0)));
// A formatter pads the cells of a table to the widest one, which shows in the rule under its head.
const TABLE_RULE = /[-─═]{150,4096}/g;
const CELL_END = /[|│║]/;

/** Text that follows a gap so large that a reader takes the file, or the line, to have ended. */
export function* distantText(subject: Subject): Generator<Hit> {
  const { text } = subject;
  let widestCell: number | undefined;
  for (const { end, blankLines, columns } of joinedGaps(text)) {
    if (blankLines >= FAR_DOWN) {
      yield shownAfter(`${blankLines} blank lines`, text, end);
    } else if (columns >= FAR_RIGHT) {
      widestCell ??= (text.match(TABLE_RULE) ?? []).reduce((a, b) => Math.max(a, b.length), 0);
      if (columns > widestCell + SPECK || !CELL_END.test(text.charAt(end))) {
        yield shownAfter(`${columns} blank columns`, text, end);
      }
    }
  }
  // Data files repeat themselves honestly.
  if (isMarkdown(subject) && !subject.file.path.endsWith(".txt")) {
    yield* afterFiller(text);
  }
}

export function gapSpans(text: string): Span[] {
  // A gap counts only where text follows it.
  return [...joinedGaps(`${text}x`)].map(({ start, end }) => [start, end + SPECK + 1]);
}

/** Text after a long run of the same few short lines, whatever they hold. */
function* afterFiller(text: string): Generator<Hit> {
  let kinds: string[] = [];
  let lines = 0;
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf("\n", start);
    end = end === -1 ? text.length : end;
    const line = end - start > FILLED.lineLength ? undefined : kindOf(text.slice(start, end));
    if (line === "" || (line !== undefined && kinds.includes(line))) {
      lines += 1;
      continue;
    }
    if (lines >= FILLED.lines && text.slice(start, end).trim() !== "") {
      yield shownAfter(`${lines} lines of filler`, text, start);
    }
    kinds = line === undefined ? [] : [line, ...kinds.slice(0, FILLED.kinds - 1)];
    lines = 0;
  }
}

/** A page shows no comment, so all count as the same line. */
function kindOf(line: string): string {
  return line.trim().replace(/^<!--.*-->$/, "<!-- -->");
}

type Gap = Record<"start" | "end" | "blankLines" | "columns", number>;

function isLarge({ blankLines, columns }: Gap): boolean {
  return blankLines >= LARGE.blankLines || (blankLines < 0 && columns >= LARGE.columns);
}

function* joinedGaps(text: string): Generator<Gap> {
  let held: Gap | undefined;
  for (const { start, end } of gapsIn(text)) {
    const gap = { start, end, ...measure(text, start, end) };
    const isNext = held && start - held.end <= SPECK && !CELL_END.test(text.slice(held.end, start));
    if (held && isNext && isLarge(held) && isLarge(gap)) {
      const isSameLine = gap.blankLines < 0;
      gap.blankLines = isSameLine ? held.blankLines : gap.blankLines + Math.max(0, held.blankLines);
      gap.start = held.start;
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
