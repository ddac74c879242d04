import {
  accessSync,
  closeSync,
  constants,
  lstatSync,
  mkdirSync,
  openSync,
  readSync,
  type Stats,
} from "node:fs";
import { dirname } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { READ_FLAGS } from "../../base/files/read-flags.ts";
import { replaceFile } from "../../base/files/replace-file.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { textOf } from "../../base/snapshot/text.ts";
import { MAX_FILE_BYTES, MAX_FILE_WORDS } from "./limits.ts";

const BOM = Buffer.from("\uFEFF");

interface TextFile {
  /** Less its BOM. */
  text: string;
  hasBom: boolean;
  /** Whether the file goes on past the size limit. */
  cut: boolean;
}

export function existing(path: string): Stats {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats === undefined) {
    throw new Refusal("not-found", `There is nothing at ${path}.`, "Check the path.");
  }
  return stats;
}

function requireRegular(path: string, stats: Stats): void {
  if (!stats.isFile()) {
    const what = stats.isDirectory() ? "a folder" : "a pipe, socket or device";
    throw new Refusal("invalid-input", `"path" is ${what}: ${path}.`, "Name a regular file.");
  }
}

function readPart(path: string, length: number, offset = 0): Buffer {
  const descriptor = openSync(path, READ_FLAGS);
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
  } finally {
    closeSync(descriptor);
  }
}

function startsCharacter(byte: number): boolean {
  return (byte & 0xc0) !== 0x80;
}

export function readText(path: string): TextFile {
  const stats = existing(path);
  requireRegular(path, stats);
  const cut = stats.size > MAX_FILE_BYTES;
  const bytes = readPart(path, Math.min(stats.size, MAX_FILE_BYTES));
  const text = textOf(cut ? bytes.subarray(0, bytes.findLastIndex(startsCharacter)) : bytes);
  if (text === undefined) {
    throw new Refusal(
      "tool-failed",
      `${path} is not UTF-8 text.`,
      "If it is text, save it with the UTF-8 encoding.",
    );
  }
  return { text, hasBom: BOM.equals(bytes.subarray(0, BOM.length)), cut };
}

export function readBytes(path: string, offset = 0, length = Number.POSITIVE_INFINITY): Buffer {
  const stats = existing(path);
  requireRegular(path, stats);
  const wanted = Math.max(0, Math.min(length, stats.size - offset));
  if (wanted > MAX_FILE_BYTES) {
    throw tooLarge(path);
  }
  return readPart(path, wanted, offset);
}

/** Undefined for whatever cannot be read as text. */
export function ifText(path: string): TextFile | undefined {
  try {
    return readText(path);
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

export function tooLarge(what: string): Refusal {
  return new Refusal(
    "limit-exceeded",
    `${what} is larger than ${MAX_FILE_WORDS}.`,
    "Use a shell command for a file of this size.",
  );
}

/** Staged and renamed, keeping the mode and owner of a file that is there. */
export async function writeText(path: string, text: string | Buffer): Promise<void> {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats !== undefined) {
    requireRegular(path, stats);
    // A rename would replace a read-only file without complaint.
    accessSync(path, constants.W_OK);
  }
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, text);
}
