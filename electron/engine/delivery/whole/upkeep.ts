import { cpSync, lstatSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { refKey } from "../../../../shared/workspace.ts";
import { exists } from "../../base/files/exists.ts";
import { moveTree } from "../../base/files/move.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { clearStaging, removeTree } from "../../base/files/staging.ts";
import type { Workspace } from "../../base/workspace.ts";
import { slugId } from "../../formats/id.ts";
import type { Deliveries, Link } from "../../state/deliveries-schema.ts";
import { readLedger } from "../../state/ledger.ts";
import { trashPlaceFor } from "../../state/workspace/trash.ts";
import { forgetPlugins } from "./agent-records.ts";
import { inspectCopy, readIndex } from "./copy.ts";
import { handOverData, keepsDataApart } from "./data.ts";
import { getsWhole, marketplaceFolder } from "./names.ts";

/** Longer than a session is left running. */
export const KEPT_MS = 14 * 24 * 60 * 60 * 1000;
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

function linkIn({ links }: Deliveries): Link | undefined {
  return links.find(({ agent }) => getsWhole(agent, { kind: "plugin" }));
}

function copiesIn(folder: string): string[] {
  return namesIn(folder)
    .filter((name) => COPY_NAME.test(name))
    .map((name) => join(folder, name));
}

async function keepUp(workspace: Workspace, copy: string, link?: Link): Promise<void> {
  const id = readIndex(copy)?.id;
  rmSync(markOf(copy), { force: true });
  for (const path of inspectCopy(copy).bytecode) {
    removeTree(join(copy, path));
  }
  if (id !== undefined && link !== undefined && !keepsDataApart(workspace, id)) {
    await handOverData(workspace, id, link.userFolder);
  }
}

/** Starts the count, if this is the first time that it is asked. */
function isOld(copy: string): boolean {
  if (!exists(markOf(copy))) {
    writeFileSync(markOf(copy), "");
  }
  return Date.now() - lstatSync(markOf(copy)).mtimeMs > KEPT_MS;
}

/**
 * Deletes the bytecode in each listed copy. One that is no longer listed stays for running
 * sessions, until it is old, its plugin is removed or the agent is unlinked.
 */
export async function tidyMarketplace(
  workspace: Workspace,
  state: Deliveries,
  before: Deliveries,
): Promise<void> {
  const folder = marketplaceFolder(workspace);
  if (!exists(folder)) {
    return;
  }
  const link = linkIn(state);
  const installed = new Set([...readLedger(workspace).records.values()].map(refKey));
  const listed = new Set(state.copies.map(({ path }) => path));
  const copies = copiesIn(folder);
  clearStaging(folder);
  clearStaging(join(folder, ".claude-plugin"));
  for (const copy of copies) {
    const id = readIndex(copy)?.id;
    if (listed.has(copy)) {
      await keepUp(workspace, copy, link);
    } else if (link === undefined || !installed.has(`plugin:${id}`) || isOld(copy)) {
      await discard(workspace, copy, id);
    }
  }

  const left = copiesIn(folder);
  const userFolder = (link ?? linkIn(before))?.userFolder;
  if (left.length < copies.length && userFolder !== undefined) {
    const kept = left.flatMap((copy) => readIndex(copy)?.id ?? []);
    await forgetPlugins(workspace, userFolder, kept);
  }
  if (left.length === 0 && !state.copies.some(({ kind }) => kind === "marketplace")) {
    removeTree(folder);
  }
}
