import { readSync } from "node:fs";
import { MIB } from "../snapshot/profile.ts";
import type { TreeEntry } from "../snapshot/tree.ts";

// One command reads a package as its source, its installed, its sealed and its delivered copy. A
// large one would be in memory that many times, so a file that is equal to one already held is
// given the same buffer. Every byte is still read and compared, and then hashed as usual.

const LARGE_BYTES = 4 * MIB;
const CHUNK_BYTES = MIB;

let lastRead = new Map<string, WeakRef<Uint8Array>>();
let chunk: Buffer | undefined;

function keyOf({ name, size }: TreeEntry): string {
  return `${size} ${name}`;
}

export function isLargeRead(files: TreeEntry[]): boolean {
  return files.reduce((sum, { size }) => sum + size, 0) >= LARGE_BYTES;
}

export function rememberRead(files: TreeEntry[], contents: Uint8Array[]): void {
  lastRead = new Map(
    files.map((file, index) => [keyOf(file), new WeakRef(contents[index] as Uint8Array)]),
  );
}

/** The bytes of the open file, if the last large read holds exactly those. */
export function heldBytesOf(descriptor: number, file: TreeEntry): Uint8Array | undefined {
  const held = lastRead.get(keyOf(file))?.deref();
  if (held === undefined) {
    return undefined;
  }
  chunk ??= Buffer.allocUnsafe(CHUNK_BYTES);
  for (let position = 0; ; ) {
    const read = readSync(descriptor, chunk, 0, chunk.length, position);
    if (read === 0) {
      return position === held.length ? held : undefined;
    }
    if (!chunk.subarray(0, read).equals(held.subarray(position, position + read))) {
      return undefined;
    }
    position += read;
  }
}
