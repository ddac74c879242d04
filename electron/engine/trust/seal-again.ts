import { expectedFailure } from "../base/files/system-error.ts";
import type { Snapshot } from "../base/snapshot/snapshot.ts";
import type { Workspace } from "../base/workspace.ts";
import { readLedger } from "../state/ledger.ts";
import { readSealed, sealSnapshot } from "../state/store.ts";
import { captureInstalled } from "../state/workspace/installed.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";

/** One that cannot be read is reported as invalid or missing. */
async function installedBytes(workspace: Workspace, slot: Slot): Promise<Snapshot | undefined> {
  try {
    return (await captureInstalled(workspace, slot)).snapshot;
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

/** Execute bits are outside the digest, so they are taken from the approval. */
function withModes(snapshot: Snapshot, executables: string[]): Snapshot {
  const approved = new Set(executables);
  const files = [...snapshot.files].map(
    ([path, file]) => [path, { ...file, executable: approved.has(path) }] as const,
  );
  return { ...snapshot, files: new Map(files) };
}

/**
 * Replaces each lost or damaged sealed copy whose installed files have the approved digest, and
 * gives their ids. Call it under the lock.
 */
export async function sealAgain(workspace: Workspace): Promise<string[]> {
  const ids: string[] = [];
  for (const slot of findSlots(workspace, readLedger(workspace))) {
    const approval = slot.record?.approval;
    if (approval === undefined || (await readSealed(workspace.home, approval)) !== undefined) {
      continue;
    }
    const snapshot = await installedBytes(workspace, slot);
    if (snapshot?.digest === approval.digest) {
      await sealSnapshot(workspace.home, approval, withModes(snapshot, approval.executables));
      ids.push(slot.id);
    }
  }
  return ids;
}
