import {
  closeSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  type Stats,
} from "node:fs";
import { basename, dirname, sep } from "node:path";
import { READ_FLAGS } from "../base/files/read-flags.ts";
import { heldBytesOf } from "../base/snapshot/shared-bytes.ts";
import {
  changedWhileRead,
  childPath,
  type SourceTree,
  type TreeEntry,
} from "../base/snapshot/tree.ts";

/** Both parts are normal already, and `join` is slow enough to show in `list`. */
function below(root: string, path: string): string {
  return `${root}${sep}${path}`;
}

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
  const stats = lstatSync(below(root, path), { throwIfNoEntry: !name.includes("\ufffd") });
  if (stats === undefined) {
    return { name, path, type: "file", size: 0, executable: false };
  }
  const executable = (stats.mode & 0o111) !== 0;
  return { name, path, type: typeOf(stats), size: stats.size, executable };
}

/** Reads from `start` until it has `wanted` bytes or the file ends, and gives how many it got. */
function fill(descriptor: number, target: Uint8Array, start: number, wanted: number): number {
  let filled = 0;
  let read: number;
  do {
    read = readSync(descriptor, target, filled, target.length - filled, start + filled);
    filled += read;
  } while (read > 0 && filled < wanted);
  return filled;
}

function readExactly(root: string, file: TreeEntry): Uint8Array {
  if (file.type === "link") {
    return Buffer.from(readlinkSync(below(root, file.path)).replaceAll(sep, "/"));
  }
  const descriptor = openSync(below(root, file.path), READ_FLAGS);
  try {
    const held = heldBytesOf(descriptor, file);
    if (held !== undefined) {
      return held;
    }
    // Room for one byte more shows whether the file has grown.
    const bytes = Buffer.allocUnsafe(file.size + 1);
    const filled = fill(descriptor, bytes, 0, file.size);
    if (filled !== file.size) {
      throw changedWhileRead(file.path);
    }
    return bytes.subarray(0, filled);
  } finally {
    closeSync(descriptor);
  }
}

function readInto(root: string, file: TreeEntry, start: number, target: Uint8Array): void {
  const descriptor = openSync(below(root, file.path), READ_FLAGS);
  try {
    const filled = fill(descriptor, target, start, target.length);
    if (filled !== target.length || fstatSync(descriptor).size !== file.size) {
      throw changedWhileRead(file.path);
    }
  } finally {
    closeSync(descriptor);
  }
}

export function folderTree(root: string): SourceTree {
  return {
    name: basename(root),
    *entries(folder: string): Iterable<TreeEntry> {
      for (const name of readdirSync(below(root, folder))) {
        yield entryAt(root, folder, name);
      }
    },
    read: async (files) => files.map((file) => readExactly(root, file)),
    readInto: (file, start, target) => readInto(root, file, start, target),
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
