/** Blocking input and output. The guest has nothing else to do, and streams are slower to start. */
import { readSync, writeSync } from "node:fs";
import { type GuestMessage, guestLine } from "../../programs/wire.ts";

const STDIN = 0;
const STDOUT = 1;
const LINE_FEED = 0x0a;

const chunk = Buffer.allocUnsafe(64 * 1024);

/** Undefined once the host is gone. It sends a line only when the last one has been answered. */
export function receiveLine(): string | undefined {
  const chunks: Buffer[] = [];
  let length: number;
  do {
    length = readSync(STDIN, chunk);
    if (length === 0) {
      return undefined;
    }
    chunks.push(Buffer.from(chunk.subarray(0, length)));
  } while (chunk[length - 1] !== LINE_FEED);
  return Buffer.concat(chunks).toString();
}

export function send(message: GuestMessage): void {
  const bytes = Buffer.from(guestLine(message));
  let written = 0;
  while (written < bytes.length) {
    written += writeSync(STDOUT, bytes, written);
  }
}
