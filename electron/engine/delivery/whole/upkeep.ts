import { cpSync, lstatSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { refKey } from "../../../../shared/workspace.ts";
import { exists } from "../../base/files/exists.ts";
import { moveTree } from "../../base/files/move.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { clearStaging, removeTree } from "../../base/files/staging.ts";
import type { Workspace } from "../../base/workspace.ts";
import { slugId } from "../../formats/id.ts";
import type { Deliveries } from "../../state/deliveries-schema.ts";
import { readLedger } from "../../state/ledger.ts";
import { trashPlaceFor } from "../../state/workspace/trash.ts";
import { inspectCopy, readIndex } from "./copy.ts";
import { getsWhole, marketplaceFolder } from "./names.ts";

/** Longer than a session is left running. */
const KEPT_MS = 14 * 24 * 60 * 60 * 1000;
const COPY_NAME = /^[0-9a-f]{16}$/;

/** Beside a copy that is no longer listed. Its time is when that was noticed. */
function markOf(copy: string): string {
  return `${copy}.retired`;
}

/** A copy of the same version gets the files that the plugin wrote beside itself. */
export function carryData(from: string, to: string): void {
  const source = exists(from) ? readIndex(from)?.source : undefined;
  if (source === undefined || source !== readIndex(to)?.source) {
    return;
  }
  for (const path of inspectCopy(from).data) {
    const options = { recursive: true, force: false, verbatimSymlinks: true };
    cpSync(join(from, path), join(to, path), { ...options, filter: isCopyable });
  }
}

function isCopyable(path: string): boolean {
  const stats = lstatSync(path);
  return stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
}

async function discard(workspace: Workspace, copy: string, id?: string): Promise<void> {
  if (id !== undefined && inspectCopy(copy).data.length > 0) {
    const label = `${id}, with the files that it wrote`;
    await moveTree(copy, await trashPlaceFor(workspace, slugId(`used-${id}`), label));
  }
  removeTree(copy);
  rmSync(markOf(copy), { force: true });
}

/**
 * Deletes the bytecode in every copy. One that is no longer listed stays for running sessions,
 * until it is old, its plugin is removed or the agent is unlinked.
 */
export async function tidyMarketplace(workspace: Workspace, state: Deliveries): Promise<void> {
  const folder = marketplaceFolder(workspace);
  if (!exists(folder)) {
    return;
  }
  const isLinked = state.links.some(({ agent }) => getsWhole(agent, { kind: "plugin" }));
  const installed = new Set([...readLedger(workspace).records.values()].map(refKey));
  const listed = new Set(state.copies.map(({ path }) => path));
  clearStaging(folder);
  clearStaging(join(folder, ".claude-plugin"));
  for (const name of namesIn(folder).filter((each) => COPY_NAME.test(each))) {
    const copy = join(folder, name);
    const id = readIndex(copy)?.id;
    const retired = lstatSync(markOf(copy), { throwIfNoEntry: false })?.mtimeMs;
    const isOld = retired !== undefined && Date.now() - retired > KEPT_MS;
    if (listed.has(copy)) {
      rmSync(markOf(copy), { force: true });
      for (const path of inspectCopy(copy).bytecode) {
        removeTree(join(copy, path));
      }
    } else if (isOld || !isLinked || !installed.has(`plugin:${id}`)) {
      await discard(workspace, copy, id);
    } else if (retired === undefined) {
      writeFileSync(markOf(copy), "");
    }
  }
  if (!state.copies.some(({ path }) => dirname(dirname(path)) === folder)) {
    removeTree(join(folder, ".claude-plugin"));
  }
  if (namesIn(folder).length === 0) {
    removeTree(folder);
  }
}
