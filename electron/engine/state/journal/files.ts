import { closeSync, openSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { tryLock } from "../../base/files/lock.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { replaceFile } from "../../base/files/replace-file.ts";
import { removeFile, rename } from "../../base/files/retry.ts";
import { clearStaging } from "../../base/files/staging.ts";
import { ifPresent, ifReachable } from "../../base/files/system-error.ts";
import { worthKeeping } from "./retention.ts";

const ROTATE_AT_BYTES = 4 * 1024 * 1024;
const OLDER_FILES = 7;
const KEPT_BYTES = 16 * 1024 * 1024;

/** `events.<n>` is a full file. `kept.<n>` stands for all of those up to `n`, less what gave way. */
type Series = "events" | "kept";

export function journalPath(home: string): string {
  return join(home, "audit", "events.jsonl");
}

/** The numbers only rise, so a file is renamed once and a reader never loses track of it. */
function olderPath(home: string, series: Series, number: number): string {
  return join(dirname(journalPath(home)), `${series}.${number}.jsonl`);
}

/** Oldest first. */
function numbersOf(home: string, series: Series): number[] {
  const pattern = new RegExp(`^${series}\\.([1-9]\\d*)\\.jsonl$`);
  return namesIn(dirname(journalPath(home)))
    .flatMap((name) => pattern.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
}

/** The history up to a full file, oldest first. What a crash left beside its summary is passed over. */
function olderPaths(home: string, upTo: number = Infinity): string[] {
  const kept = numbersOf(home, "kept").slice(-1);
  const full = numbersOf(home, "events").filter((each) => each > (kept[0] ?? 0) && each <= upTo);
  return [
    ...kept.map((number) => olderPath(home, "kept", number)),
    ...full.map((number) => olderPath(home, "events", number)),
  ];
}

function isFull(home: string): boolean {
  const size = statSync(journalPath(home), { throwIfNoEntry: false })?.size ?? 0;
  return size >= ROTATE_AT_BYTES;
}

/** The summary is in place before anything that it stands for is deleted. */
function summarizeUpTo(home: string, last: number): void {
  const text = olderPaths(home, last)
    .map((path) => readFileSync(path, "utf8"))
    .join("\n");
  clearStaging(dirname(journalPath(home)));
  replaceFile(olderPath(home, "kept", last), worthKeeping(text, KEPT_BYTES), 0o600);
  for (const number of numbersOf(home, "events").filter((each) => each <= last)) {
    removeFile(olderPath(home, "events", number));
  }
  for (const number of numbersOf(home, "kept").filter((each) => each < last)) {
    removeFile(olderPath(home, "kept", number));
  }
}

function rotate(home: string): void {
  const numbers = numbersOf(home, "events");
  const next = Math.max(0, ...numbers, ...numbersOf(home, "kept")) + 1;
  rename(journalPath(home), olderPath(home, "events", next));
  const last = numbers.at(-OLDER_FILES);
  if (last !== undefined) {
    summarizeUpTo(home, last);
  }
}

/**
 * Refusals are appended without Plugseal's lock, so rotation has one of its own, which nobody waits
 * for. A writer that has the file open meanwhile adds its lines to the renamed file.
 */
export function rotateIfFull(home: string): void {
  if (!isFull(home)) {
    return;
  }
  // The event matters more than the file's size, and the next one tries again.
  ifReachable(() => {
    const lock = tryLock(join(home, "audit-lock"));
    try {
      // Another process may have rotated since the first look.
      if (lock !== undefined && isFull(home)) {
        rotate(home);
      }
    } finally {
      lock?.release();
    }
  });
}

/** Descriptors of every file, oldest first, as they were at one moment. The caller closes them. */
export function openJournalFiles(home: string): number[] {
  const descriptors: number[] = [];
  const older = olderPaths(home);
  try {
    for (const path of [...older, journalPath(home)]) {
      descriptors.push(...(ifPresent(() => [openSync(path, "r")]) ?? []));
    }
    if (olderPaths(home).join() === older.join()) {
      return descriptors.splice(0);
    }
  } finally {
    closeAll(descriptors);
  }
  return openJournalFiles(home);
}

export function closeAll(descriptors: number[]): void {
  for (const descriptor of descriptors) {
    closeSync(descriptor);
  }
}
