import { closeSync, openSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { tryLock } from "../../base/files/lock.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { ifPresent, ifReachable } from "../../base/files/system-error.ts";

const ROTATE_AT_BYTES = 4 * 1024 * 1024;
const OLDER_FILES = 7;

export function journalPath(home: string): string {
  return join(home, "audit", "events.jsonl");
}

/** The numbers only rise, so a file is renamed once and a reader never loses track of it. */
function olderPath(home: string, number: number): string {
  return join(dirname(journalPath(home)), `events.${number}.jsonl`);
}

/** Oldest first. */
function olderNumbers(home: string): number[] {
  const names = namesIn(dirname(journalPath(home)));
  return names
    .flatMap((name) => /^events\.([1-9]\d*)\.jsonl$/.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
}

function isFull(home: string): boolean {
  const size = statSync(journalPath(home), { throwIfNoEntry: false })?.size ?? 0;
  return size >= ROTATE_AT_BYTES;
}

function rotate(home: string): void {
  const numbers = olderNumbers(home);
  const next = (numbers.at(-1) ?? 0) + 1;
  renameSync(journalPath(home), olderPath(home, next));
  for (const number of [...numbers, next].slice(0, -OLDER_FILES)) {
    rmSync(olderPath(home, number), { force: true });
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
  const numbers = olderNumbers(home);
  try {
    for (const path of [...numbers.map((number) => olderPath(home, number)), journalPath(home)]) {
      descriptors.push(...(ifPresent(() => [openSync(path, "r")]) ?? []));
    }
    if (olderNumbers(home).at(-1) === numbers.at(-1)) {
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
