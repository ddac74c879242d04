import { createReadStream, statSync } from "node:fs";
import { basename, posix } from "node:path";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { Parser } from "tar/parse";
import type { ReadEntry } from "tar/read-entry";
import type { Refusal } from "../../../shared/failure.ts";
import { byteSize } from "../../../shared/wording.ts";
import { KIB, MIB } from "../base/snapshot/profile.ts";
import type { SourceTree, TreeEntry } from "../base/snapshot/tree.ts";
import {
  archiveSource,
  asUnreadable,
  checkEntryCount,
  entryPath,
  tooLargeToUnpack,
  withoutWrapper,
} from "./archive.ts";
import { type ListedEntry, listedTree } from "./listed-tree.ts";
import type { Source } from "./source.ts";

/** A tarball has no listing, so it is unpacked whole. The largest package fits, with its headers. */
const MAX_BYTES = 128 * MIB;

const GZIP_MAGIC = "1f8b";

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

/** A hard link names its target from the archive's root, and a symbolic one from its own folder. */
function targetOf({ type, path, linkpath = "" }: ReadEntry): string {
  const isHard = type === "Link" && !posix.isAbsolute(linkpath);
  return isHard ? posix.relative(posix.dirname(`/${path}`), `/${linkpath}`) : linkpath;
}

/** Fills as the parser goes on, so that no file is held both in pieces and whole. */
function unpacking(entry: ReadEntry): Unpacked {
  const type = TYPES[entry.type] ?? "special";
  const bytes = type === "link" ? Buffer.from(targetOf(entry)) : Buffer.alloc(entry.size);
  let filled = 0;
  entry.on("data", (chunk) => {
    filled += chunk.copy(bytes, filled);
  });
  return {
    path: entryPath(entry.path),
    type,
    size: bytes.length,
    executable: ((entry.mode ?? 0) & 0o111) !== 0,
    bytes,
  };
}

async function entriesOf(name: string, tar: AsyncIterable<Buffer>): Promise<Unpacked[]> {
  const entries: Unpacked[] = [];
  let inflated = 0;
  let declared = 0;
  function collect(entry: ReadEntry): void {
    declared += entry.size;
    if (declared > MAX_BYTES) {
      throw tooLarge(name);
    }
    entries.push(unpacking(entry));
    checkEntryCount(entries.length);
  }
  // With no listener for errors, the parser throws them. It reads a whole chunk before it returns.
  const parser = new Parser({ strict: true, zstd: false, brotli: false });
  parser.on("entry", collect).on("ignoredEntry", collect);
  // The parser would pile up whatever follows the end, copying all of it at every chunk.
  let hasEnded = false;
  parser.once("eof", () => {
    hasEnded = true;
  });
  let start = Buffer.alloc(0);
  for await (const chunk of tar) {
    start = Buffer.concat([start, chunk], Math.min(2, start.length + chunk.length));
    // The parser would inflate this one by itself, past our limit.
    if (startsWith(start, GZIP_MAGIC)) {
      throw new Error("it is compressed twice.");
    }
    inflated += chunk.length;
    if (inflated > MAX_BYTES) {
      throw tooLarge(name);
    }
    if (!hasEnded) {
      parser.write(chunk);
    }
  }
  parser.end();
  return entries;
}

async function unpack(name: string, gzipped: Readable): Promise<Unpacked[]> {
  try {
    // A fault of either stream comes out of the last one. Larger chunks pile up before V8 frees them.
    const tar = pipeline(gzipped, createGunzip({ chunkSize: 4 * KIB }), () => undefined);
    return await entriesOf(name, tar);
  } catch (error) {
    throw asUnreadable(name, error);
  }
}

/** The files of a gzipped tar, without its one wrapping folder. Nothing is unpacked to disk. */
export async function tarballTree(name: string, gzipped: Readable): Promise<SourceTree> {
  const unpacked = await unpack(name, gzipped);
  const entries = unpacked.filter((entry) => entry.path !== "");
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
  return archiveSource(path, await tarballTree(name, createReadStream(path)));
}
