import { lstatSync, readFileSync } from "node:fs";
import { expectedFailure } from "../base/files/system-error.ts";
import { sha256 } from "../base/snapshot/hash.ts";
import { COPY_PROFILE, DEFAULT_PROFILE } from "../base/snapshot/profile.ts";
import type { Snapshot } from "../base/snapshot/snapshot.ts";
import { checkListing } from "../base/snapshot/take.ts";
import { folderTree } from "../sources/folder-tree.ts";
import type { Item, OwnedCopy } from "../state/deliveries-schema.ts";
import { type Added, inspectFolder } from "./added/inspect.ts";
import type { Listing } from "./added/loaded.ts";
import { copyListing } from "./whole/copy.ts";

/** The folder of a skill or a package, or the text of one file. */
export type Content = Snapshot | string;

export type Fingerprint = Pick<Item, "digest" | "executables">;

/**
 * What is in a copy's place. The digest is of the delivered files alone, and null for what
 * Plugseal cannot have written.
 */
export type Found =
  ((Fingerprint | { digest: null }) & { files?: string[]; added?: Added }) | undefined;

/** What a record says of the files in its place. */
export type Known = Pick<OwnedCopy, "kind" | "files" | "pending" | "pendingFiles" | "searched">;

export function fingerprintOf(content: Content): Fingerprint {
  if (typeof content === "string") {
    return { digest: sha256(content), executables: [] };
  }
  const executables = [...content.files.values()].filter((file) => file.executable);
  return { digest: content.digest, executables: executables.map((file) => file.path) };
}

export function filesIn(folder: string, keepsLitter: boolean = false): string[] {
  const { files } = checkListing(folderTree(folder), { ...COPY_PROFILE, keepsLitter });
  return files.map(({ path }) => path.normalize("NFC")).sort();
}

function inspect(path: string, listing: Listing | undefined, { searched }: Known): Found {
  if (listing === undefined) {
    return { digest: null };
  }
  const { delivered, ...added } = inspectFolder(path, listing, searched);
  return { ...(delivered ?? { digest: null }), files: listing.files, added };
}

function findFolder(path: string, known: Known): Found {
  const { kind, files, pending, pendingFiles } = known;
  if (kind === "plugin") {
    return inspect(path, copyListing(path), known);
  }
  const next = pendingFiles && inspect(path, { files: pendingFiles }, known);
  if (next !== undefined && next.digest === pending) {
    return next;
  }
  return inspect(path, { files: files ?? filesIn(path) }, known);
}

/** Hashes every delivered byte at `path`. Without a list of those, it takes all for delivered. */
export function findAt(path: string, known: Known): Found {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats === undefined) {
      return undefined;
    }
    if (stats.isFile() && stats.size <= DEFAULT_PROFILE.totalBytes) {
      return { digest: sha256(readFileSync(path)), executables: [] };
    }
    if (stats.isDirectory()) {
      return findFolder(path, known);
    }
  } catch (error) {
    expectedFailure(error);
  }
  return { digest: null };
}

/** For the delivered files. Extra execute bits pass, because some disks show one on every file. */
export function matches(found: Found, wanted: Fingerprint): boolean {
  if (found === undefined || found.digest === null || found.digest !== wanted.digest) {
    return false;
  }
  const executables = new Set(found.executables);
  return process.platform === "win32" || wanted.executables.every((path) => executables.has(path));
}
