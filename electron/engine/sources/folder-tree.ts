import type { Stats } from "node:fs";
import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  opendirSync,
  openSync,
  readSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { childPath, type SourceTree, type TreeEntry } from "../snapshot/tree.ts";

// A file that turned into a link or a pipe since it was listed must neither be followed nor block.
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

function typeOf(stats: Stats): TreeEntry["type"] {
  if (stats.isFile()) {
    return "file";
  }
  if (stats.isDirectory()) {
    return "folder";
  }
  return stats.isSymbolicLink() ? "link" : "special";
}

function entryAt(root: string, folder: string, name: string): TreeEntry {
  const path = childPath(folder, name);
  // A name that is not UTF-8 cannot be looked up again. It is listed, and refused by name later.
  const stats = lstatSync(join(root, path), { throwIfNoEntry: !name.includes("\ufffd") });
  if (stats === undefined) {
    return { name, path, type: "file", size: 0, executable: false };
  }
  const executable = (stats.mode & 0o111) !== 0;
  return { name, path, type: typeOf(stats), size: stats.size, executable };
}

function readExactly(root: string, file: TreeEntry): Uint8Array {
  const descriptor = openSync(join(root, file.path), READ_FLAGS);
  try {
    const bytes = Buffer.allocUnsafe(file.size);
    let filled = 0;
    let read = 1;
    while (filled < file.size && read > 0) {
      read = readSync(descriptor, bytes, filled, file.size - filled, filled);
      filled += read;
    }
    const stats = fstatSync(descriptor);
    if (!stats.isFile() || stats.size !== file.size || filled !== file.size) {
      throw new Refusal(
        "source-changed",
        `${file.path} changed while it was being read.`,
        "Wait until nothing is writing to it, and try again.",
      );
    }
    return bytes;
  } finally {
    closeSync(descriptor);
  }
}

export function folderTree(root: string): SourceTree {
  return {
    name: basename(root),
    *entries(folder: string): Iterable<TreeEntry> {
      const listing = opendirSync(join(root, folder));
      try {
        for (let next = listing.readSync(); next !== null; next = listing.readSync()) {
          yield entryAt(root, folder, next.name);
        }
      } finally {
        listing.closeSync();
      }
    },
    read: async (files) => files.map((file) => readExactly(root, file)),
  };
}

/** A tree that holds one file, and nothing that lies beside it. */
export function fileTree(path: string): SourceTree {
  const root = dirname(path);
  return {
    ...folderTree(root),
    entries: (folder) => (folder === "" ? [entryAt(root, "", basename(path))] : []),
  };
}
