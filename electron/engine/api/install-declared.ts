import { type Failure, Refusal } from "../../../shared/failure.ts";
import type { Origin } from "../../../shared/review.ts";
import type { Installed } from "../../../shared/workspace.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import { openFromSource, type Package } from "../formats/package.ts";
import { changedFiles } from "../review/changes.ts";
import { Remotes } from "../sources/remotes.ts";
import type { Access } from "../sources/source.ts";
import { parseSpec, type Spec } from "../sources/spec.ts";
import type { DeclaredModule } from "../state/codework-settings/declared.ts";
import { readLedger } from "../state/ledger.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import { inspectSlot } from "../trust/list.ts";
import { importPackage, renamed } from "./import.ts";
import { importUpdate } from "./updates/apply.ts";
import { reviewUpdate } from "./updates/review-update.ts";

export interface DeclaredInstall {
  fetched: Installed[];
  unchanged: Installed[];
  failed: { id: string; error: Failure }[];
}

interface Fetcher {
  workspace: Workspace;
  remotes: Remotes;
  replaceEdits: boolean;
}

/** Whether it was fetched for this entry. A newer version within the entry is `update`'s to fetch. */
function answers(origin: Origin, spec: Spec): boolean {
  if (origin.type === "npm" && spec.type === "npm") {
    return origin.name === spec.name && origin.wanted === spec.wanted;
  }
  if (origin.type === "git" && spec.type === "git") {
    return origin.url === spec.url && origin.ref === spec.ref && origin.path === spec.path;
  }
  if (origin.type === "github" && spec.type === "github") {
    const { repository, path, ref = spec.ref } = spec.locator;
    const isSameRepository = origin.repository.toLowerCase() === repository.toLowerCase();
    return isSameRepository && origin.ref === ref && origin.path === path;
  }
  return false;
}

function needsFetching({ present, record }: Slot, spec: Spec): boolean {
  if (!present || record === undefined) {
    return true;
  }
  return record.origin !== undefined && !answers(record.origin, spec);
}

export function assertIsModule({ extension }: Package, { spec }: DeclaredModule): void {
  if (extension.program?.type !== "module") {
    throw new Refusal(
      "unsupported-format",
      `${spec.text} is not a CodeWork plugin, but a ${extension.kind} of the format ${extension.format}.`,
      "Take it out of the settings, and install it with `plugseal install <source>`.",
    );
  }
}

/** Undefined where the installed files stay. */
async function replace(
  { workspace, replaceEdits }: Fetcher,
  slot: Slot,
  opened: Package,
): Promise<Installed | undefined> {
  const shown = await reviewUpdate(workspace, readLedger(workspace), slot, opened);
  const changes = changedFiles(shown.installed, opened.snapshot);
  // A folder that came with a clone may lack what git ignores, such as its dependencies.
  const isIncomplete = changes.length > 0 && changes.every(({ change }) => change === "added");
  if (slot.record === undefined && !isIncomplete && !replaceEdits) {
    return undefined;
  }
  return (await importUpdate(workspace, shown, undefined, replaceEdits)).extension;
}

async function fetchModule(
  fetcher: Fetcher,
  slot: Slot,
  module: DeclaredModule,
): Promise<Installed | undefined> {
  const spec = slot.inPlace ? undefined : parseSpec(module.spec.text);
  if (spec === undefined || !needsFetching(slot, spec)) {
    return undefined;
  }
  const opened = await openFromSource(await fetcher.remotes.openSpec(spec, undefined), "");
  assertIsModule(opened, module);
  return slot.present
    ? replace(fetcher, slot, opened)
    : importPackage(fetcher.workspace, renamed(opened, module.id));
}

/** Imports what the settings declare, disabled. One that cannot be had does not stop the others. */
export async function installDeclared(
  workspace: Workspace,
  access: Access,
  replaceEdits: boolean = false,
): Promise<DeclaredInstall> {
  const fetcher = { workspace, remotes: new Remotes(access), replaceEdits };
  const done: DeclaredInstall = { fetched: [], unchanged: [], failed: [] };
  for (const slot of findSlots(workspace, readLedger(workspace))) {
    if (slot.declared === undefined) {
      continue;
    }
    try {
      const fetched = await fetchModule(fetcher, slot, slot.declared);
      const row = fetched ?? (await inspectSlot(workspace, slot));
      if (row.error !== undefined) {
        throw Refusal.from(row.error);
      }
      done[fetched ? "fetched" : "unchanged"].push(row);
    } catch (error) {
      done.failed.push({ id: slot.id, error: expectedFailure(error) });
    }
  }
  return done;
}
