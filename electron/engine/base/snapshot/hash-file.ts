import { createHash } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";
import { BLOCK_BYTES } from "./blocks.ts";

let room: Buffer | undefined;

/** Reads through one buffer, since a tree has thousands of small files and some very large ones. */
export function hashFile(path: string): string {
  room ??= Buffer.allocUnsafe(BLOCK_BYTES);
  const hash = createHash("sha256");
  const descriptor = openSync(path, "r");
  try {
    for (let read = readSync(descriptor, room); read > 0; read = readSync(descriptor, room)) {
      hash.update(room.subarray(0, read));
    }
  } finally {
    closeSync(descriptor);
  }
  return hash.digest("hex");
}
