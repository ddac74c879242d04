import { isUtf8 } from "node:buffer";
import { refuseProblems } from "../../../../shared/failure.ts";
import { BLOCK_BYTES, blocksOf, bytesIn, type Content, sizeOf } from "./blocks.ts";
import { MIB } from "./profile.ts";
import type { UnhashedFile } from "./snapshot.ts";

/** The text of a larger file is read in pieces, since it may take twice the room of its bytes. */
const WHOLE_BYTES = 4 * MIB;
/** A piece ends with a whole word, unless that is longer than this. */
const LONGEST_WORD = 8 * 1024;

const decoder = new TextDecoder();

/** Anything else is a binary. */
export function isText(bytes: Uint8Array): boolean {
  return isUtf8(bytes) && !bytes.includes(0);
}

export function isTextFile(file: Content): boolean {
  if (file.onDisk === undefined) {
    return isText(file.bytes);
  }
  const { size } = file.onDisk;
  const room = new Uint8Array(Math.min(BLOCK_BYTES, size));
  for (let at = 0; at < size; ) {
    const bytes = bytesIn(file, at, at + BLOCK_BYTES, room);
    // The last character may go on, so it is left to the next turn. It has four bytes at most.
    const lead = bytes.subarray(-4).findLastIndex((byte) => byte >> 6 !== 0b10);
    const length = at + bytes.length === size ? bytes.length : bytes.length - 4 + lead;
    if (!isText(bytes.subarray(0, length))) {
      return false;
    }
    at += length;
  }
  return true;
}

export function wholeText(file: Content, encoding: string): string {
  return (encoding === decoder.encoding ? decoder : new TextDecoder(encoding)).decode(file.bytes);
}

/** The text of a file, less its BOM, in at least one piece. */
export function* textPieces(file: Content, encoding: string = "utf-8"): Generator<string> {
  if (sizeOf(file) <= WHOLE_BYTES) {
    yield wholeText(file, encoding);
    return;
  }
  const stream = new TextDecoder(encoding);
  let rest = "";
  for (const block of blocksOf(file)) {
    const text = rest + stream.decode(block, { stream: true });
    const ends = ["\n", " ", '"'].map((mark) => text.lastIndexOf(mark) + 1);
    const end = ends.find((each) => each > text.length - LONGEST_WORD) ?? text.length;
    rest = text.slice(end);
    yield text.slice(0, end);
  }
  yield rest + stream.decode();
}

/** The text of a file, less its BOM. Undefined for a binary. */
export function textOf(bytes: Uint8Array): string | undefined {
  return isText(bytes) ? decoder.decode(bytes) : undefined;
}

/** The text of a file that has to be text, such as a manifest. */
export function requireText(file: Pick<UnhashedFile, "path" | "bytes">): string {
  const text = textOf(file.bytes);
  if (text === undefined) {
    throw refuseProblems("invalid-package", [
      {
        file: file.path,
        message: "The file is not UTF-8 text.",
        fix: "Save it with the UTF-8 encoding.",
      },
    ]);
  }
  return text;
}
