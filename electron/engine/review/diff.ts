import { structuredPatch } from "diff";
import type { DiffLine, FileDiff } from "../../../shared/review.ts";
import { bytesIn, type Content, sizeOf } from "../base/snapshot/blocks.ts";
import { isTextFile } from "../base/snapshot/text.ts";

// Finding the shortest diff is quadratic in its length. Past these, both texts are shown whole.
const MAX_EDITED_LINES = 2000;
const TIMEOUT_MS = 2000;

// Unlike text for reading, text for comparing keeps its BOM, or adding one would show no change.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** What two versions start and end with is passed over in steps, but for one step as context. */
const STEP = 16 * 1024;
const FEED = 0x0a;
const ABSENT: Content = { bytes: new Uint8Array() };
const ROOMS = [new Uint8Array(STEP), new Uint8Array(STEP)];

function stepIfSame(
  before: Content,
  from: number,
  after: Content,
  to: number,
): Uint8Array | undefined {
  const step = bytesIn(before, from, from + STEP, ROOMS[0]);
  return Buffer.compare(step, bytesIn(after, to, to + STEP, ROOMS[1])) === 0 ? step : undefined;
}

function sameStart(
  before: Content,
  after: Content,
  most: number,
): Record<"bytes" | "lines", number> {
  let passed = { bytes: 0, lines: 0 };
  let { bytes, lines } = passed;
  for (let at = 0; at + STEP <= most; at += STEP) {
    const step = stepIfSame(before, at, after, at);
    if (step === undefined) {
      break;
    }
    passed = { bytes, lines };
    for (let feed = step.indexOf(FEED); feed !== -1; feed = step.indexOf(FEED, feed + 1)) {
      bytes = at + feed + 1;
      lines += 1;
    }
  }
  return passed;
}

function sameEnd(before: Content, after: Content, most: number): number {
  let passed = 0;
  let bytes = 0;
  for (let back = STEP; back <= most; back += STEP) {
    const step = stepIfSame(before, sizeOf(before) - back, after, sizeOf(after) - back);
    if (step === undefined) {
      break;
    }
    passed = bytes;
    bytes = step.includes(FEED) ? back - step.indexOf(FEED) - 1 : bytes;
  }
  return passed;
}

function numberLines(
  hunk: { oldStart: number; newStart: number; lines: string[] },
  linesAbove: number,
): DiffLine[] {
  const numbered: DiffLine[] = [];
  let oldLine = linesAbove + hunk.oldStart;
  let newLine = linesAbove + hunk.newStart;
  for (const line of hunk.lines) {
    const text = line.slice(1);
    if (line.startsWith("+")) {
      numbered.push({ change: "added", text, newLine: newLine++ });
    } else if (line.startsWith("-")) {
      numbered.push({ change: "removed", text, oldLine: oldLine++ });
    } else if (line.startsWith(" ")) {
      numbered.push({ change: "same", text, oldLine: oldLine++, newLine: newLine++ });
    }
  }
  return numbered;
}

function markedLines(mark: "+" | "-", text: string): string[] {
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  return lines.map((line) => mark + line);
}

export function diffText(oldText: string, newText: string, linesAbove: number = 0): DiffLine[][] {
  const options = { context: 3, maxEditLength: MAX_EDITED_LINES, timeout: TIMEOUT_MS };
  const patch = structuredPatch("", "", oldText, newText, "", "", options);
  if (patch !== undefined) {
    return patch.hunks.map((hunk) => numberLines(hunk, linesAbove));
  }
  const lines = markedLines("-", oldText).concat(markedLines("+", newText));
  return [numberLines({ oldStart: 1, newStart: 1, lines }, linesAbove)];
}

/** Either side is undefined for a file that was added or removed. */
export function diffFile(before: Content = ABSENT, after: Content = ABSENT): FileDiff {
  if (!isTextFile(before) || !isTextFile(after)) {
    return { type: "binary" };
  }
  const shorter = Math.min(sizeOf(before), sizeOf(after));
  const start = sameStart(before, after, shorter);
  const end = sameEnd(before, after, shorter - start.bytes);
  const middle = (file: Content): string =>
    decoder.decode(bytesIn(file, start.bytes, sizeOf(file) - end));
  return { type: "text", hunks: diffText(middle(before), middle(after), start.lines) };
}
