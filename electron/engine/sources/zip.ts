import { constants } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { crc32 } from "node:zlib";
import { type Entry, fromBufferPromise, openPromise, type ZipFile } from "yauzl";
import type { SourceTree, TreeEntry } from "../base/snapshot/tree.ts";
import {
  archiveSource,
  asUnreadable,
  checkEntryCount,
  entryPath,
  withoutWrapper,
} from "./archive.ts";
import { type ListedEntry, listedTree } from "./listed-tree.ts";
import type { Source } from "./source.ts";

const UNIX_TYPES = new Map<number, TreeEntry["type"]>([
  // Archives made on Windows record no type.
  [0, "file"],
  [constants.S_IFREG, "file"],
  [constants.S_IFDIR, "folder"],
  [constants.S_IFLNK, "link"],
]);

// Most programs write UTF-8 names without saying so, which yauzl would take for code page 437.
const OPTIONS = { autoClose: false, decodeStrings: false };

/** Some tools sign an MCP bundle by appending a block that its zip directory does not mention. */
async function openArchive(path: string): Promise<ZipFile> {
  try {
    return await openPromise(path, OPTIONS);
  } catch (error) {
    const bytes = /\.(?:mcpb|dxt)$/i.test(path) ? await readFile(path) : Buffer.alloc(0);
    const signature = Math.max(bytes.lastIndexOf("MCPB_SIG_V1"), bytes.lastIndexOf("DXT_SIG_V1"));
    if (signature < 0) {
      throw error;
    }
    return fromBufferPromise(bytes.subarray(0, signature), OPTIONS);
  }
}

/** Opens the archive for the length of `work`, and names what is wrong with a bad one. */
async function withArchive<Value>(
  path: string,
  work: (archive: ZipFile) => Promise<Value>,
): Promise<Value> {
  let archive: ZipFile | undefined;
  try {
    archive = await openArchive(path);
    return await work(archive);
  } catch (error) {
    throw asUnreadable(basename(path), error);
  } finally {
    archive?.close();
  }
}

function listed(entry: Entry): ListedEntry {
  const name = entry.fileNameRaw.toString().replaceAll("\\", "/");
  const mode = entry.externalFileAttributes >>> 16;
  return {
    path: entryPath(name),
    type: name.endsWith("/") ? "folder" : (UNIX_TYPES.get(mode & constants.S_IFMT) ?? "special"),
    size: entry.uncompressedSize,
    executable: (mode & 0o111) !== 0,
  };
}

/** The stream fails as soon as it passes the listed size, which the limits were checked against. */
async function unpack(archive: ZipFile, entry: Entry, path: string): Promise<Uint8Array> {
  if (entry.isEncrypted()) {
    throw new Error(`${path} is protected by a password.`);
  }
  // Filled as it comes, so that the file is not held both in pieces and whole.
  const bytes = Buffer.alloc(entry.uncompressedSize);
  let filled = 0;
  for await (const chunk of await archive.openReadStreamPromise(entry)) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  if (filled !== bytes.length || crc32(bytes) !== entry.crc32) {
    throw new Error(`${path} is damaged.`);
  }
  return bytes;
}

async function zipTree(path: string): Promise<SourceTree> {
  const listing: ListedEntry[] = [];
  const entries = new Map<string, Entry>();
  await withArchive(path, async (archive) => {
    checkEntryCount(archive.entryCount);
    for await (const entry of archive.eachEntry()) {
      const each = listed(entry);
      if (each.path !== "") {
        listing.push(each);
        entries.set(each.path, entry);
      }
    }
  });

  return listedTree(basename(path).replace(/\.(?:zip|mcpb|dxt)$/i, ""), listing, (files) =>
    withArchive(path, async (archive) => {
      const contents: Uint8Array[] = [];
      for (const file of files) {
        contents.push(await unpack(archive, entries.get(file.path) as Entry, file.path));
      }
      return contents;
    }),
  );
}

/** Nothing is unpacked to disk, and only the files of a package that is opened are unpacked at all. */
export async function openZip(path: string): Promise<Source> {
  return archiveSource(path, withoutWrapper(await zipTree(path)));
}
