import { constants } from "node:fs";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { type Entry, openPromise, validateFileName, type ZipFile } from "yauzl";
import { Refusal } from "../../../shared/failure.ts";
import { count } from "../../../shared/wording.ts";
import { errnoOf } from "../files/system-error.ts";
import { type SourceTree, subtree, type TreeEntry } from "../snapshot/tree.ts";
import { type ListedEntry, listedTree } from "./listed-tree.ts";
import type { Source } from "./source.ts";

const MAX_ENTRIES = 100_000;
const MAX_PATH_LENGTH = 1024;

// The Finder adds this folder of resource forks to every archive that it makes.
const FINDER_FOLDER = /^__MACOSX(\/|$)/;
const FOLDER_SETTINGS = /^(?:\.DS_Store|Thumbs\.db|desktop\.ini)$/i;

const UNIX_TYPES = new Map<number, TreeEntry["type"]>([
  // Archives made on Windows record no type.
  [0, "file"],
  [constants.S_IFREG, "file"],
  [constants.S_IFDIR, "folder"],
  [constants.S_IFLNK, "link"],
]);

/** Opens the archive for the length of `work`, and names what is wrong with a bad one. */
async function withArchive<Value>(
  path: string,
  work: (archive: ZipFile) => Promise<Value>,
): Promise<Value> {
  let archive: ZipFile | undefined;
  try {
    // Most programs write UTF-8 names without saying so, which yauzl would take for code page 437.
    archive = await openPromise(path, { autoClose: false, decodeStrings: false });
    return await work(archive);
  } catch (error) {
    if (error instanceof Refusal || errnoOf(error) !== undefined) {
      throw error;
    }
    const message = `${basename(path)} cannot be unpacked: ${(error as Error).message}`;
    throw new Refusal("invalid-archive", message, "Download it again, or import its folder.");
  } finally {
    archive?.close();
  }
}

function listed(entry: Entry): ListedEntry {
  const name = entry.fileNameRaw.toString().replaceAll("\\", "/").replace(/^\.\//, "");
  const fault = name.length > MAX_PATH_LENGTH ? "a path is too long" : validateFileName(name);
  if (fault !== null) {
    throw new Refusal("unsafe-path", `The zip is refused: ${fault}`, "Ask its author for another.");
  }
  const mode = entry.externalFileAttributes >>> 16;
  return {
    path: name.replace(/\/$/, ""),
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
  const bytes = await buffer(await archive.openReadStreamPromise(entry));
  if (bytes.length !== entry.uncompressedSize || crc32(bytes) !== entry.crc32) {
    throw new Error(`${path} is damaged.`);
  }
  return bytes;
}

async function zipTree(path: string): Promise<SourceTree> {
  const listing: ListedEntry[] = [];
  const entries = new Map<string, Entry>();
  await withArchive(path, async (archive) => {
    if (archive.entryCount > MAX_ENTRIES) {
      const message = `The zip has more than ${count(MAX_ENTRIES, "entry", "entries")}.`;
      throw new Refusal("limit-exceeded", message, "Unpack it, and import one of its folders.");
    }
    for await (const entry of archive.eachEntry()) {
      const each = listed(entry);
      if (each.path !== "" && !FINDER_FOLDER.test(each.path)) {
        listing.push(each);
        entries.set(each.path, entry);
      }
    }
  });

  return listedTree(basename(path).replace(/\.zip$/i, ""), listing, (files) =>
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
  const whole = await zipTree(path);
  // Downloads wrap everything in one folder, whose name changes with each version.
  const [first, ...others] = [...whole.entries("")].filter(
    ({ name }) => !FOLDER_SETTINGS.test(name),
  );
  const wrapped = first?.type === "folder" && others.length === 0 && !first.name.startsWith(".");
  return {
    tree: wrapped ? subtree(whole, first.path) : whole,
    mode: "folder",
    originOf: (folder) => ({ type: "zip", path, folder }),
  };
}
