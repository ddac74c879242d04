import { readSync } from "node:fs";
import { MIB } from "./profile.ts";
import type { TreeEntry } from "./tree.ts";

// One command reads a package as its source, its installed, its sealed and its delivered copy. A
// large one would be in memory that many times, so a file that is equal to one already held is
// given the same buffer. Every byte is still read and compared, and then hashed as usual.

const LARGE_BYTES = 4 * MIB;
const CHUNK_BYTES = MIB;
/** An update has the old file and the new. */
const VERSIONS = 2;

const held = new Map<string, WeakRef<Uint8Array>[]>();
let chunk: Buffer | undefined;

function keyOf({ name, size }: TreeEntry): string {
  return `${size} ${name}`;
}

function heldAs(key: string): Uint8Array[] {
  return held.get(key)?.flatMap((reference) => reference.deref() ?? []) ?? [];
}

/** Offers the files of a large package for sharing, for as long as something else holds them. */
export async function shareBytes(files: TreeEntry[], contents: Uint8Array[]): Promise<void> {
  if (files.reduce((sum, { size }) => sum + size, 0) < LARGE_BYTES) {
    return;
  }
  for (const key of [...held.keys()].filter((each) => heldAs(each).length === 0)) {
    held.delete(key);
  }
  for (const [index, file] of files.entries()) {
    const key = keyOf(file);
    const versions = new Set([contents[index] as Uint8Array, ...heldAs(key)]);
    held.set(
      key,
      [...versions].slice(0, VERSIONS).map((bytes) => new WeakRef(bytes)),
    );
  }
  // What a weak reference points to cannot be collected until the turn ends.
  await new Promise(setImmediate);
}

function isContentOf(descriptor: number, bytes: Uint8Array): boolean {
  chunk ??= Buffer.allocUnsafe(CHUNK_BYTES);
  for (let position = 0; ; ) {
    const read = readSync(descriptor, chunk, 0, chunk.length, position);
    if (read === 0) {
      return position === bytes.length;
    }
    if (!chunk.subarray(0, read).equals(bytes.subarray(position, position + read))) {
      return false;
    }
    position += read;
  }
}

/** The bytes of the open file, if exactly those are held already. */
export function heldBytesOf(descriptor: number, file: TreeEntry): Uint8Array | undefined {
  return heldAs(keyOf(file)).find((bytes) => isContentOf(descriptor, bytes));
}
