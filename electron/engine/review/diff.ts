import { structuredPatch } from "diff";
import type { DiffLine, FileDiff } from "../../../shared/review.ts";
import type { SnapshotFile } from "../base/snapshot/snapshot.ts";
import { isText } from "../base/snapshot/text.ts";

// Finding the shortest diff is quadratic in its length. Past these, the whole file is shown instead.
const MAX_EDITED_LINES = 2000;
const TIMEOUT_MS = 2000;

// Unlike text for reading, text for comparing keeps its BOM, or adding one would show no change.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

function comparableText(file: SnapshotFile | undefined): string | undefined {
  if (file === undefined) {
    return "";
  }
  return isText(file.bytes) ? decoder.decode(file.bytes) : undefined;
}

function numberLines(hunk: { oldStart: number; newStart: number; lines: string[] }): DiffLine[] {
  const numbered: DiffLine[] = [];
  let oldLine = hunk.oldStart;
  let newLine = hunk.newStart;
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

export function diffText(oldText: string, newText: string): DiffLine[][] {
  const options = { context: 3, maxEditLength: MAX_EDITED_LINES, timeout: TIMEOUT_MS };
  const patch = structuredPatch("", "", oldText, newText, "", "", options);
  if (patch !== undefined) {
    return patch.hunks.map(numberLines);
  }
  const lines = markedLines("-", oldText).concat(markedLines("+", newText));
  return [numberLines({ oldStart: 1, newStart: 1, lines })];
}

/** Either side is undefined for a file that was added or removed. */
export function diffFile(before?: SnapshotFile, after?: SnapshotFile): FileDiff {
  const oldText = comparableText(before);
  const newText = comparableText(after);
  if (oldText === undefined || newText === undefined) {
    return { type: "binary" };
  }
  return { type: "text", hunks: diffText(oldText, newText) };
}
