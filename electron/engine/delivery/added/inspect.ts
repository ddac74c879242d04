import { lstatSync, readdirSync, statSync } from "node:fs";
import { sep } from "node:path";
import { removeTree } from "../../base/files/staging.ts";
import { expectedFailure, ifReachable } from "../../base/files/system-error.ts";
import { announce } from "../../base/notices.ts";
import { hashFile } from "../../base/snapshot/hash-file.ts";
import { isLitter } from "../../base/snapshot/litter.ts";
import { foldName } from "../../base/snapshot/portable-name.ts";
import { DEFAULT_PROFILE } from "../../base/snapshot/profile.ts";
import { compareText, digestOf, type SnapshotFile } from "../../base/snapshot/snapshot.ts";
import { foldersAbove } from "../../formats/paths.ts";
import type { Fingerprint } from "../found.ts";
import { type Listing, loadersOf } from "./loaded.ts";
import { searchFolder } from "./search.ts";

/** A folder of data with more names than this is not searched at every check. */
const MANY_NAMES = 200;
/** Python loads it in place of its source, and writes it again whenever it is gone. */
const BYTECODE = /(?:^|\/)__pycache__$|\.pyc$/i;

/** For each large folder of data in which nothing would be loaded, how it was when searched. */
export type Searched = Record<string, string>;

/** The files and folders in a delivery that were not delivered. Paths start there. */
export interface Added {
  /** The extension's own. */
  data: string[];
  bytecode: string[];
  /** What the agent or an interpreter would load. It may lie inside a folder of `data`. */
  loaded: string[];
  searched: Searched;
}

export interface Inspection extends Added {
  /** Undefined if a delivered file is gone, or is no longer a plain file. */
  delivered?: Fingerprint;
}

/** Both parts are normal already, and `join` is slow enough to show as a session starts. */
function below(root: string, path: string): string {
  return path === "" ? root : `${root}${sep}${path}`;
}

/** Other systems take two names that differ in letter case for one. */
function spelling(path: string): string {
  return process.platform === "linux" ? path : foldName(path);
}

/** Lists the delivered folders. None is entered through a link. */
function compare(root: string, files: string[]): { unknown: string[]; isWhole: boolean } {
  const folders = new Set(files.flatMap(foldersAbove).map(spelling));
  const wanted = new Set(files.map(spelling));
  const unknown: string[] = [];
  const queue = [""];
  let count = 0;
  for (const folder of queue) {
    for (const entry of readdirSync(below(root, folder), { withFileTypes: true })) {
      const path = folder === "" ? entry.name : `${folder}/${entry.name}`;
      if (wanted.has(spelling(path))) {
        count += Number(entry.isFile());
      } else if (!folders.has(spelling(path))) {
        unknown.push(path);
      } else if (entry.isDirectory()) {
        queue.push(path);
      }
    }
  }
  return { unknown, isWhole: count === wanted.size };
}

/** A package manager that fills a folder changes its time. Undefined for what is no folder. */
function stampOf(path: string): string | undefined {
  const stats = ifReachable(() => statSync(path));
  return stats?.isDirectory() ? `${stats.ino}:${stats.mtimeMs}` : undefined;
}

function sortOut(root: string, listing: Listing, unknown: string[], earlier: Searched): Added {
  const bytecode = unknown.filter((path) => BYTECODE.test(path));
  const added: Added = { data: [], bytecode, loaded: [], searched: {} };
  const others = unknown.filter((path) => !BYTECODE.test(path));
  if (others.length === 0) {
    return added;
  }
  const loaders = loadersOf(root, listing);
  for (const path of others) {
    if (loaders.anything(path)) {
      added.loaded.push(path);
      continue;
    }
    const stamp = stampOf(below(root, path));
    const isKnown = stamp === undefined || stamp === earlier[path];
    const { loaded = [], names = Infinity } = isKnown ? {} : searchFolder(root, path, loaders);
    added.loaded.push(...loaded);
    if (!loaded.includes(path) && !isLitter(path)) {
      added.data.push(path);
    }
    if (stamp !== undefined && loaded.length === 0 && names > MANY_NAMES) {
      added.searched[path] = stamp;
    }
  }
  return added;
}

function readDelivered(root: string, files: string[]): Fingerprint | undefined {
  const read: Omit<SnapshotFile, "bytes">[] = [];
  for (const path of files) {
    const { size, mode } = lstatSync(below(root, path));
    if (size > DEFAULT_PROFILE.totalBytes) {
      return undefined;
    }
    read.push({ path, sha256: hashFile(below(root, path)), executable: (mode & 0o111) !== 0 });
  }
  const executables = read.filter((file) => file.executable).map((file) => file.path);
  return { digest: digestOf(read), executables: executables.sort(compareText) };
}

/** Hashes nothing. */
export function addedTo(root: string, listing: Listing, earlier: Searched = {}): Added {
  return sortOut(root, listing, compare(root, listing.files).unknown, earlier);
}

/** Hashes every delivered byte, and none of the extension's own data. `root` is a real folder. */
export function inspectFolder(root: string, listing: Listing, earlier: Searched = {}): Inspection {
  const { unknown, isWhole } = compare(root, listing.files);
  const delivered = isWhole ? ifReachable(() => readDelivered(root, listing.files)) : undefined;
  return { ...sortOut(root, listing, unknown, earlier), delivered };
}

/** Takes whole paths. It needs no lock, and reports what cannot be deleted. */
export function deleteBytecode(paths: string[]): void {
  for (const path of paths) {
    try {
      removeTree(path);
    } catch (error) {
      announce(expectedFailure(error));
    }
  }
}
