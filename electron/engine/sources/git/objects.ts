import { posix } from "node:path";
import { MIB } from "../../base/snapshot/profile.ts";
import type { SourceTree, TreeEntry } from "../../base/snapshot/tree.ts";
import { checkEntryCount, entryPath } from "../archive.ts";
import { assertNoPointers } from "../lfs.ts";
import { type ListedEntry, listedTree } from "../listed-tree.ts";
import { noSuchFolder } from "../source.ts";
import { git, type Scratch, tooLarge, tryGit } from "./run.ts";

/** The scratch repository is gone once a source is open, so its files are held in memory. */
const MAX_BYTES = 128 * MIB;
const LINE = /(\d+) \w+ ([0-9a-f]+) +(\S+)\t([^\0]*)\0/g;

interface Listed extends ListedEntry {
  id: string;
}

function typeOf(mode: string): TreeEntry["type"] {
  if (mode === "160000") {
    return "submodule";
  }
  return mode === "120000" ? "link" : "file";
}

async function listFolder(scratch: Scratch, commit: string, path: string): Promise<Listed[]> {
  const { succeeded, output } = await tryGit(scratch, [
    "ls-tree",
    "-r",
    "-l",
    "-z",
    `${commit}:${path}`,
  ]);
  if (!succeeded) {
    throw noSuchFolder(path, scratch.url);
  }
  const entries: Listed[] = [];
  for (const [, mode = "", id = "", size, name = ""] of output.toString().matchAll(LINE)) {
    const executable = mode === "100755";
    entries.push({
      id,
      path: entryPath(name),
      type: typeOf(mode),
      size: Number(size) || 0,
      executable,
    });
    checkEntryCount(entries.length);
  }
  return entries;
}

/** By path. Each blob comes after a line of its own, and before a line break. */
async function readBlobs(scratch: Scratch, files: Listed[]): Promise<Map<string, Buffer>> {
  const output = await git(
    scratch,
    ["cat-file", "--batch"],
    files.map(({ id }) => `${id}\n`).join(""),
  );
  const contents = new Map<string, Buffer>();
  let next = 0;
  for (const { path, size } of files) {
    const start = output.indexOf("\n", next) + 1;
    contents.set(path, output.subarray(start, start + size));
    next = start + size + 1;
  }
  return contents;
}

/** One folder of a commit, exactly as stored: no filter, attribute or line ending applies. */
export async function readFolder(
  scratch: Scratch,
  commit: string,
  path: string,
): Promise<SourceTree> {
  const entries = await listFolder(scratch, commit, path);
  const files = entries.filter(({ type }) => type !== "submodule");
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES) {
    throw tooLarge(scratch.url, MAX_BYTES);
  }
  const contents = await readBlobs(scratch, files);
  const name = posix.basename(
    path || scratch.url.replace(/\/?(?:\.git)?\/?$/, "").replaceAll(":", "/"),
  );
  return listedTree(name, entries, async (wanted) => {
    const blobs = wanted.map((file) => contents.get(file.path) as Buffer);
    assertNoPointers(wanted, blobs);
    return blobs;
  });
}
