import { join } from "node:path";
import type { ExtensionRef } from "../../../shared/extension.ts";
import { type Failure, Refusal } from "../../../shared/failure.ts";
import { blank, suggest } from "../../../shared/hint.ts";
import { LOCKFILE, type LockInstall } from "../../../shared/team.ts";
import { type Installed, refKey } from "../../../shared/workspace.ts";
import { exists } from "../base/files/exists.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import { openFromSource, type Package } from "../formats/package.ts";
import { changedFiles } from "../review/changes.ts";
import { openSpec } from "../sources/open.ts";
import { answersSpec } from "../sources/origins.ts";
import { Remotes } from "../sources/remotes.ts";
import type { Access } from "../sources/source.ts";
import { parseSpec, type Spec } from "../sources/spec.ts";
import type { DeclaredModule } from "../state/codework-settings/declared.ts";
import { withDeclaredOptions } from "../state/codework-settings/options.ts";
import { ownModules } from "../state/codework-settings/slots.ts";
import { journalRefusals } from "../state/journal/journal.ts";
import { readLedger } from "../state/ledger.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import { slotNamed } from "../trust/find.ts";
import { inspectSlot } from "../trust/list.ts";
import type { Context } from "./decide.ts";
import { importPackage } from "./decisions/import.ts";
import { applyUpdate } from "./decisions/update.ts";
import { installFromLockfile } from "./install-locked.ts";
import { renamed } from "./place.ts";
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

function needsFetching({ present, record }: Slot, spec: Spec): boolean {
  if (!present || record === undefined) {
    return true;
  }
  return record.origin !== undefined && !answersSpec(record.origin, spec);
}

export function assertIsModule({ extension }: Package, { spec }: DeclaredModule): void {
  if (extension.program?.type !== "module") {
    throw new Refusal(
      "unsupported-format",
      `${spec.text} is not a CodeWork plugin, but a ${extension.kind} of the format ${extension.format}.`,
      suggest("Take it out of the settings, and install it.", "install", blank("source")),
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
  return (await applyUpdate(workspace, shown, { replaceEdits })).extension;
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

/** What the settings name for a missing plugin, read with the options that it will run with. */
export async function fetchDeclared(
  workspace: Workspace,
  ref: ExtensionRef,
  access: Access,
): Promise<Package> {
  const { declared, inPlace } = slotNamed(workspace, refKey(ref));
  if (declared === undefined || inPlace) {
    const message = `No settings declare ${ref.id} as a package or a repository.`;
    throw new Refusal("not-found", message, "Import it from where it is.");
  }
  const opened = await openFromSource(await openSpec(declared.spec.text, access), "");
  assertIsModule(opened, declared);
  return withDeclaredOptions(renamed(opened, declared.id), declared);
}

/** Whether the workspace's own settings declare a plugin. */
export function declaresAny(workspace: Workspace): boolean {
  return ownModules(workspace).length > 0;
}

/** `install` with no source. The lockfile goes first, so that what it pins is not fetched newer. */
export function installAll(
  { workspace, access }: Context,
  replaceEdits?: boolean,
): Promise<{ locked?: LockInstall; declared?: DeclaredInstall }> {
  return journalRefusals(workspace, "install", async () => {
    const declares = declaresAny(workspace);
    const isLocked = !declares || exists(join(workspace.root, LOCKFILE));
    return {
      locked: isLocked ? await installFromLockfile(workspace, access, replaceEdits) : undefined,
      declared: declares ? await installDeclared(workspace, access, replaceEdits) : undefined,
    };
  });
}
