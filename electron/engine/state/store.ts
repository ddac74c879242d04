import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { exists } from "../base/files/exists.ts";
import { rename } from "../base/files/retry.ts";
import { removeTree, withStaged } from "../base/files/staging.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { canonicalHash } from "../base/snapshot/hash.ts";
import type { Snapshot } from "../base/snapshot/snapshot.ts";
import { takeSnapshot } from "../base/snapshot/take.ts";
import type { Workspace } from "../base/workspace.ts";
import { formatById } from "../formats/table.ts";
import { folderTree } from "../sources/folder-tree.ts";
import type { Approval } from "./ledger-schema.ts";

type Seal = Pick<Approval, "digest" | "format" | "executables">;

/** The same bytes with other execute bits have the same digest, and need a copy of their own. */
export function sealedPath(home: string, { digest, executables }: Seal): string {
  const modes = executables.length === 0 ? "" : `-${canonicalHash(executables).slice(0, 16)}`;
  return join(home, "store", `${digest}${modes}`);
}

/** The sealed copy, hashed again. Undefined when it is gone or is not what was approved. */
export async function readSealed(home: string, seal: Seal): Promise<Snapshot | undefined> {
  const tree = folderTree(sealedPath(home, seal));
  try {
    const snapshot = await takeSnapshot(tree, formatById(seal.format).profile);
    // Nothing was left out when it was sealed, so anything left out now was put there since.
    const intact = snapshot.digest === seal.digest && snapshot.leftOut.length === 0;
    return intact ? snapshot : undefined;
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
  await withStaged(home, snapshot, "read-only", async (staged) => {
    removeTree(path);
    await rename(staged, path);
  });
}

/** The folder that an extension may keep its own data in. */
export function dataPath({ workspace, id }: { workspace: Workspace; id: string }): string {
  return join(workspace.stateFolder, "data", id);
}

/** Holds a folder for each plugin whose hooks the dispatcher has run. */
export function hookCopiesPath(workspace: Workspace): string {
  return join(workspace.stateFolder, "hook-copies");
}
