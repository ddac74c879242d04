import { lstatSync, readFileSync } from "node:fs";
import { expectedFailure } from "../base/files/system-error.ts";
import { sha256 } from "../base/snapshot/hash.ts";
import { COPY_PROFILE, DEFAULT_PROFILE } from "../base/snapshot/profile.ts";
import type { Snapshot } from "../base/snapshot/snapshot.ts";
import { takeSnapshot } from "../base/snapshot/take.ts";
import { folderTree } from "../sources/folder-tree.ts";
import type { CopyKind, Item } from "../state/deliveries-schema.ts";
import { inspectCopy } from "./whole/copy.ts";

/** The folder of a skill or a package, or the text of one file. */
export type Content = Snapshot | string;

export type Fingerprint = Pick<Item, "digest" | "executables">;

/** What is in a copy's place. The digest is null for what Plugseal cannot have written. */
export type Found = Fingerprint | { digest: null } | undefined;

export function fingerprintOf(content: Content): Fingerprint {
  if (typeof content === "string") {
    return { digest: sha256(content), executables: [] };
  }
  const executables = [...content.files.values()].filter((file) => file.executable);
  return { digest: content.digest, executables: executables.map((file) => file.path) };
}

/** Hashes every byte at `path`, but for what a plugin wrote in its own copy. */
export async function findAt(path: string, kind?: CopyKind): Promise<Found> {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats === undefined) {
      return undefined;
    }
    if (kind === "plugin") {
      const { delivered } = inspectCopy(path);
      return delivered === undefined ? { digest: null } : fingerprintOf(delivered);
    }
    if (stats.isFile() && stats.size <= DEFAULT_PROFILE.totalBytes) {
      return { digest: sha256(readFileSync(path)), executables: [] };
    }
    if (stats.isDirectory()) {
      const snapshot = await takeSnapshot(folderTree(path), COPY_PROFILE);
      return snapshot.leftOut.length === 0 ? fingerprintOf(snapshot) : { digest: null };
    }
  } catch (error) {
    expectedFailure(error);
  }
  return { digest: null };
}

/** Extra execute bits pass, because some disks show one on every file. */
export function matches(found: Found, wanted: Fingerprint): boolean {
  if (found === undefined || found.digest === null || found.digest !== wanted.digest) {
    return false;
  }
  const executables = new Set(found.executables);
  return process.platform === "win32" || wanted.executables.every((path) => executables.has(path));
}
