import { createHash } from "node:crypto";
import { posix } from "node:path";
import { blocksOf } from "./blocks.ts";
import { selections } from "./selections.ts";
import {
  digestOf,
  hashed,
  type Snapshot,
  type SnapshotFile,
  snapshotOfHashed,
} from "./snapshot.ts";

export const ONLY_LINE_ENDINGS = "Only line endings differ";

/** Latin-1 maps each byte to one character, so nothing else changes. Git converts no binary. */
export function withEndings(file: SnapshotFile, ending: "\n" | "\r\n"): SnapshotFile {
  if (file.bytes.includes(0)) {
    return file;
  }
  const text = Buffer.from(file.bytes).toString("latin1").replace(/\r?\n/g, ending);
  return hashed({ ...file, bytes: Buffer.from(text, "latin1") });
}

/** The hash of `withEndings(file, "\n")`, worked out a block at a time. */
function hashWithFeeds(file: SnapshotFile): string {
  const hash = createHash("sha256");
  let held = "";
  for (const block of blocksOf(file)) {
    if (block.includes(0)) {
      return file.sha256;
    }
    const bytes = Buffer.from(block.buffer, block.byteOffset, block.length);
    const text = (held + bytes.toString("latin1")).replaceAll("\r\n", "\n");
    held = text.endsWith("\r") ? "\r" : "";
    hash.update(held === "" ? text : text.slice(0, -1), "latin1");
  }
  return hash.update(held).digest("hex");
}

/** Whether two different snapshots are what git's `autocrlf` makes of one commit. */
export function lineEndingsOnly(before: Snapshot, after: Snapshot): boolean {
  const changed = [...after.files.values()].filter(
    ({ path, sha256 }) => before.files.get(path)?.sha256 !== sha256,
  );
  if (changed.length === 0 || before.files.size !== after.files.size) {
    return false;
  }
  return changed.every((file) => {
    const old = before.files.get(file.path);
    return old !== undefined && hashWithFeeds(old) === hashWithFeeds(file);
  });
}

/**
 * The snapshot that has this digest, if other line endings lead to it. A checkout converts in one
 * direction, and passes over the files that had that ending already, such as every `.bat`.
 */
export function withEndingsOf(snapshot: Snapshot, digest: string): Snapshot | undefined {
  const files = [...snapshot.files.values()];
  for (const ending of ["\n", "\r\n"] as const) {
    const converted = files
      .map((file) => withEndings(file, ending))
      .filter(({ path, sha256 }) => snapshot.files.get(path)?.sha256 !== sha256);
    for (const some of selections(converted, ({ path }) => posix.extname(path))) {
      // Of two files with one path, the later counts.
      if (some.length > 0 && digestOf([...files, ...some]) === digest) {
        return snapshotOfHashed([...files, ...some], snapshot.leftOut);
      }
    }
  }
  return undefined;
}
