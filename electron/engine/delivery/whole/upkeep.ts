import { lstatSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { refKey } from "../../../../shared/workspace.ts";
import { exists } from "../../base/files/exists.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { removeFile } from "../../base/files/retry.ts";
import { clearStaging, removeTree } from "../../base/files/staging.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Deliveries, Link } from "../../state/deliveries-schema.ts";
import { readLedger } from "../../state/ledger.ts";
import { forgetPlugins } from "./agent-records.ts";
import { readIndex } from "./copy.ts";
import { handOverData, keepsDataApart } from "./data.ts";
import { getsWhole, marketplaceFolder } from "./names.ts";
import { gatherData, takeDataOut } from "./own-files.ts";

/** Longer than a session is left running. */
export const KEPT_MS = 14 * 24 * 60 * 60 * 1000;
const COPY_NAME = /^[0-9a-f]{16}$/;

/** Beside a copy that is no longer listed. Its time is when that was noticed. */
function markOf(copy: string): string {
  return `${copy}.retired`;
}

async function discard(workspace: Workspace, copy: string): Promise<void> {
  await takeDataOut(workspace, copy);
  removeTree(copy);
  removeFile(markOf(copy));
}

function linkIn({ links }: Deliveries): Link | undefined {
  return links.find(({ agent }) => getsWhole(agent, { kind: "plugin" }));
}

function copiesIn(folder: string): string[] {
  return namesIn(folder)
    .filter((name) => COPY_NAME.test(name))
    .map((name) => join(folder, name));
}

async function keepUp(
  workspace: Workspace,
  copy: string,
  earlier: string[],
  link?: Link,
): Promise<void> {
  const id = readIndex(copy)?.id;
  await gatherData(workspace, copy, earlier, exists(markOf(copy)));
  removeFile(markOf(copy));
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
 * Gives each listed copy its plugin's data. One that is no longer listed stays for running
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
  const retired = new Map<string | undefined, string[]>();
  for (const copy of copies.filter((each) => !listed.has(each))) {
    const id = readIndex(copy)?.id;
    if (link === undefined || !installed.has(`plugin:${id}`) || isOld(copy)) {
      await discard(workspace, copy);
    } else {
      retired.set(id, [...(retired.get(id) ?? []), copy]);
    }
  }
  for (const copy of copies.filter((each) => listed.has(each))) {
    await keepUp(workspace, copy, retired.get(readIndex(copy)?.id) ?? [], link);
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
