import { MIB } from "./profile.ts";
import type { SnapshotFile } from "./snapshot.ts";

/** Small enough that V8 collects the text of one while it is still young. */
export const BLOCK_BYTES = MIB / 16;

export type Content = Pick<SnapshotFile, "bytes" | "onDisk">;

export function sizeOf(file: Content): number {
  return file.onDisk?.size ?? file.bytes.length;
}

/**
 * A part of a file. One that was left on disk is read into `room`. A loop should give the same each
 * time, since V8 lets tens of megabytes of buffers pile up before it frees one.
 */
export function bytesIn(file: Content, start: number, end: number, room?: Uint8Array): Uint8Array {
  const { onDisk } = file;
  if (onDisk === undefined) {
    return file.bytes.subarray(start, end);
  }
  const length = Math.min(end, onDisk.size) - start;
  const bytes = room?.subarray(0, length) ?? Buffer.alloc(length);
  onDisk.copy(start, bytes);
  return bytes;
}

/** Each may be overwritten by the next. */
export function* blocksOf(file: Content): Generator<Uint8Array> {
  const room = file.onDisk && new Uint8Array(Math.min(BLOCK_BYTES, sizeOf(file)));
  for (let at = 0; at < sizeOf(file); at += BLOCK_BYTES) {
    yield bytesIn(file, at, at + BLOCK_BYTES, room);
  }
}
