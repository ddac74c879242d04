import { lstatSync, mkdirSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { exists } from "../base/files/exists.ts";
import { rename } from "../base/files/retry.ts";
import { removeTree, withStaged } from "../base/files/staging.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { underDigest, withCoveredLitter } from "../base/snapshot/earlier-digest.ts";
import { canonicalHash } from "../base/snapshot/hash.ts";
import type { Snapshot } from "../base/snapshot/snapshot.ts";
import { type Take, takeLitter, takeSnapshot } from "../base/snapshot/take.ts";
import type { Workspace } from "../base/workspace.ts";
import { foldersAbove } from "../formats/paths.ts";
import { formatById } from "../formats/table.ts";
import { folderTree } from "../sources/folder-tree.ts";
import type { Approval, LedgerRecord } from "./ledger-schema.ts";

export type Seal = Pick<Approval, "digest" | "format" | "executables">;

/** The same bytes with other execute bits have the same digest, and need a copy of their own. */
export function sealedPath(home: string, { digest, executables }: Seal): string {
  const modes = executables.length === 0 ? "" : `-${canonicalHash(executables).slice(0, 16)}`;
  return join(home, "store", `${digest}${modes}`);
}

/** The names in the store that these records need. */
export function sealedNames(home: string, records: LedgerRecord[]): string[] {
  const trees = records
    .flatMap(({ boundaries, previous }) => [
      ...boundaries.map(({ packages }) => packages),
      ...Object.values(previous?.packages ?? {}),
    ])
    .flatMap((packages) => (packages ? [packages.digest, packages.list] : []));
  return records
    .flatMap(({ approval, previous, boundaries }) => [
      approval,
      previous?.approval,
      ...boundaries.map(({ earlier }) => earlier),
    ])
    .filter((approval) => approval !== undefined)
    .map((approval) => basename(sealedPath(home, approval)))
    .concat(trees);
}

/** Approved code runs in this folder, and could load a file by any name. */
function removeNewLitter(folder: string, sealed: Snapshot): void {
  const covered = new Set(sealed.litter?.flatMap(({ path }) => [path, ...foldersAbove(path)]));
  const strays = sealed.leftOut.map(({ path }) => path);
  for (const path of strays) {
    if (!covered.has(path)) {
      removeTree(join(folder, path));
    } else if (lstatSync(join(folder, path)).isDirectory()) {
      strays.push(...readdirSync(join(folder, path)).map((name) => `${path}/${name}`));
    }
  }
}

/** The sealed copy, hashed again. Undefined when it is gone or is not what was approved. */
export async function readSealed(
  home: string,
  seal: Seal,
  take: Take = takeSnapshot,
): Promise<Snapshot | undefined> {
  const folder = sealedPath(home, seal);
  const tree = folderTree(folder);
  const { profile } = formatById(seal.format);
  try {
    const found = await take(tree, profile);
    if (found.leftOut.length === 0) {
      return found.digest === seal.digest ? found : undefined;
    }
    // Nothing else was left out when it was sealed, so it was put there since.
    if (found.leftOut.some(({ reason }) => reason !== "litter")) {
      return undefined;
    }
    const litter = found.digest === seal.digest ? [] : await takeLitter(tree, profile);
    const sealed = underDigest({ ...found, litter }, seal.digest);
    if (sealed !== undefined) {
      removeNewLitter(folder, sealed);
    }
    return sealed && { ...sealed, leftOut: [] };
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

/**
 * Stores a read-only copy, and replaces a damaged one. It is not flushed: every use hashes it
 * again, so a torn copy is noticed and never served.
 */
export async function sealSnapshot(home: string, seal: Seal, snapshot: Snapshot): Promise<void> {
  const path = sealedPath(home, seal);
  if (exists(path) && (await readSealed(home, seal)) !== undefined) {
    return;
  }
  mkdirSync(dirname(path), { recursive: true });
  await withStaged(home, withCoveredLitter(snapshot), "read-only", async (staged) => {
    removeTree(path);
    rename(staged, path);
  });
}

/** Holds a folder for each plugin whose hooks the dispatcher has run. */
export function hookCopiesPath(workspace: Workspace): string {
  return join(workspace.stateFolder, "hook-copies");
}
