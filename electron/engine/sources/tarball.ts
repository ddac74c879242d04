import { readFileSync, statSync } from "node:fs";
import { basename, posix } from "node:path";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { Parser } from "tar/parse";
import type { ReadEntry } from "tar/read-entry";
import { Refusal } from "../../../shared/failure.ts";
import { byteSize } from "../../../shared/wording.ts";
import { MIB } from "../snapshot/profile.ts";
import type { SourceTree, TreeEntry } from "../snapshot/tree.ts";
import {
  archiveSource,
  checkEntryCount,
  entryPath,
  tooLargeToUnpack,
  unreadable,
  withoutWrapper,
} from "./archive.ts";
import { type ListedEntry, listedTree } from "./listed-tree.ts";
import type { Source } from "./source.ts";

/** A tarball has no listing, so it is unpacked whole. The largest package fits, with its headers. */
const MAX_BYTES = 128 * MIB;

const GZIP_MAGIC = "1f8b";
const APPLE_DOUBLE_MAGIC = "00051607";

const TYPES: Partial<Record<ReadEntry["type"], TreeEntry["type"]>> = {
  File: "file",
  OldFile: "file",
  ContiguousFile: "file",
  Directory: "folder",
  SymbolicLink: "link",
  Link: "link",
};

interface Unpacked extends ListedEntry {
  bytes: Buffer;
}

function startsWith(bytes: Buffer, hex: string): boolean {
  return bytes.toString("hex", 0, hex.length / 2) === hex;
}

function tooLarge(name: string): Refusal {
  return tooLargeToUnpack(
    `${name} holds more than ${byteSize(MAX_BYTES)}, the limit of a tarball.`,
  );
}

function entriesOf(tar: Buffer): Unpacked[] {
  // The parser would inflate this one by itself, past our limit.
  if (startsWith(tar, GZIP_MAGIC)) {
    throw new Error("it is compressed twice.");
  }
  const read: { entry: ReadEntry; chunks: Buffer[] }[] = [];
  function collect(entry: ReadEntry): void {
    const chunks: Buffer[] = [];
    read.push({ entry, chunks });
    checkEntryCount(read.length);
    entry.on("data", (chunk) => chunks.push(chunk));
  }
  // With no listener for errors, the parser throws them. It reads a whole buffer before it returns.
  const parser = new Parser({ strict: true, zstd: false, brotli: false });
  parser.on("entry", collect).on("ignoredEntry", collect).end(tar);

  return read.map(({ entry, chunks }) => {
    const bytes = Buffer.concat(chunks);
    return {
      path: entryPath(entry.path),
      type: TYPES[entry.type] ?? "special",
      size: bytes.length,
      executable: ((entry.mode ?? 0) & 0o111) !== 0,
      bytes,
    };
  });
}

async function unpack(name: string, gzipped: Uint8Array): Promise<Unpacked[]> {
  const options = { maxOutputLength: MAX_BYTES, chunkSize: MIB };
  try {
    return entriesOf(await promisify(gunzip)(gzipped, options));
  } catch (error) {
    if (error instanceof Refusal) {
      throw error;
    }
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === "ERR_BUFFER_TOO_LARGE" ? tooLarge(name) : unreadable(name, message);
  }
}

/** The tar of macOS adds one of these beside whatever has extended attributes. */
function isResourceFork({ path, bytes }: Unpacked): boolean {
  return posix.basename(path).startsWith("._") && startsWith(bytes, APPLE_DOUBLE_MAGIC);
}

/** The files of a gzipped tar, without its one wrapping folder. Nothing is unpacked to disk. */
export async function tarballTree(name: string, gzipped: Uint8Array): Promise<SourceTree> {
  const unpacked = await unpack(name, gzipped);
  const entries = unpacked.filter((entry) => entry.path !== "" && !isResourceFork(entry));
  const contents = new Map(entries.map(({ path, bytes }) => [path, bytes]));
  const tree = listedTree(name.replace(/\.(?:tar\.gz|tgz)$/i, ""), entries, async (files) =>
    files.map(({ path }) => contents.get(path) as Buffer),
  );
  return withoutWrapper(tree);
}

export async function openTarball(path: string): Promise<Source> {
  const name = basename(path);
  if (statSync(path).size > MAX_BYTES) {
    throw tooLarge(name);
  }
  return archiveSource(path, await tarballTree(name, readFileSync(path)));
}
