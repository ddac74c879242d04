import { decodingSpans } from "./match-decoded.ts";
import { gapSpans } from "./match-distant.ts";
import { downloadSpans } from "./match-text.ts";
import { type FileSubject, isMarkdown, type Subject } from "./subject.ts";
import { markupSpans } from "./unrendered.ts";

// A large file is searched a window at a time, and each window starts inside the last. The overlap
// holds any short pattern. A rule that follows something further gives its spans, and none is cut.

const OVERLAP = 32 * 1024;
/** A match that starts this near the end may be cut short. The next window has all of it. */
const MARGIN = 4 * 1024;
/** With a longer span, the file is searched whole, whatever room that takes. */
const MOST_KEPT = 1024 * 1024;

export interface Window extends Subject {
  /** Whether it starts the file. What was found before it is then void. */
  isFirst: boolean;
  firstLine: number;
  /** Matches that start from here on are left to the next window. */
  end: number;
}

function lineStart(text: string, index: number): number {
  const start = text.slice(0, index).lastIndexOf("\n") + 1;
  return index - start < OVERLAP ? start : index;
}

function nextStart(window: Window): number {
  const { text } = window;
  let start = lineStart(text, Math.max(0, text.length - OVERLAP));
  const spans = [
    ...markupSpans(text, isMarkdown(window)),
    ...gapSpans(text),
    ...downloadSpans(text),
    ...decodingSpans(text, start),
  ];
  for (const [from, end] of spans.sort(([a], [b]) => b - a)) {
    start = from < start && end > start ? lineStart(text, from) : start;
  }
  return start;
}

/** Gives the file's line for each index into the window, if they are asked for in order. */
export function lineCounter({ text, firstLine }: Window): (index: number) => number {
  let line = firstLine;
  let lineEnd = text.indexOf("\n");
  return (index: number): number => {
    while (lineEnd !== -1 && lineEnd < index) {
      line += 1;
      lineEnd = text.indexOf("\n", lineEnd + 1);
    }
    return line;
  };
}

/** One piece gives one window, which is the whole text. */
export function* windowsOf({ pieces, whole, ...facts }: FileSubject): Generator<Window> {
  const first = { ...facts, isFirst: true, firstLine: 1, end: Infinity };
  let window: Window | undefined;
  for (const piece of pieces) {
    if (window === undefined) {
      window = { ...first, text: piece };
      continue;
    }
    const start = nextStart(window);
    const kept = window.text.slice(start);
    if (kept.length > MOST_KEPT) {
      window = { ...first, text: whole() };
      break;
    }
    yield { ...window, end: window.text.length - MARGIN };
    const firstLine = lineCounter(window)(start);
    window = { ...first, text: kept + piece, isFirst: false, firstLine };
  }
  if (window !== undefined) {
    yield window;
  }
}
