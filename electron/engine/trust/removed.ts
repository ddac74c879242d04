import { join } from "node:path";
import { readState } from "../base/files/read-state.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { writeState } from "../base/files/write-state.ts";
import type { Workspace } from "../base/workspace.ts";
import { ledgerKey } from "../state/ledger.ts";
import { readVault } from "../state/vault/vault-file.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { inspectSlot } from "./list.ts";
import type { Removed } from "./removed-schema.ts";
import validate from "./removed-schema.ts?guard";
import { type Lockfile, readLockfile } from "./team/lockfile.ts";

const VERSION = 2;

/** Inside the trash entry, so that it goes whenever that does. */
function removedPath(home: string, entry: string): string {
  return join(home, "trash", entry, "removed.json");
}

/** A lockfile that cannot be understood stops neither a removal nor its undoing. */
export function lockfileIfReadable(workspace: Workspace): Lockfile | undefined {
  try {
    return readLockfile(workspace);
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

/** All that a removal is about to take besides the files. It needs no key. */
export async function stateOf(
  workspace: Workspace,
  slot: Slot,
  lockfile: Lockfile | undefined,
): Promise<Removed> {
  const key = ledgerKey(slot);
  const vault = slot.kind === "plugin" ? readVault(workspace) : [];
  return {
    version: VERSION,
    root: workspace.root,
    digest: (await inspectSlot(workspace, slot)).digest,
    record: slot.record,
    credentials: vault.filter(({ extension }) => extension === key),
    locked: lockfile?.get(key),
    declarations: [],
  };
}

export function saveRemoved(home: string, entry: string, removed: Removed): Promise<void> {
  return writeState(removedPath(home, entry), removed);
}

/** Undefined for a folder that was replaced, or that version 1 removed. */
export function readRemoved(home: string, entry: string): Removed | undefined {
  return readState<Removed>(removedPath(home, entry), { version: VERSION, validate });
}
