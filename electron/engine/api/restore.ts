import { cpSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { type Installed, refKey, type TrashEntry } from "../../../shared/workspace.ts";
import { exists } from "../base/files/exists.ts";
import { takeForComparing } from "../base/snapshot/on-disk.ts";
import type { Snapshot } from "../base/snapshot/snapshot.ts";
import { ORIGIN_FILE } from "../base/snapshot/take.ts";
import type { Workspace } from "../base/workspace.ts";
import { readSealed } from "../state/store.ts";
import { captureInstalled, folderOf } from "../state/workspace/installed.ts";
import { writeOriginFile } from "../state/workspace/origin-file.ts";
import { replaceFolder } from "../state/workspace/replace.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { SlotIndex } from "../trust/find.ts";
import { inspectSlot } from "../trust/list.ts";
import { transact } from "./transact.ts";

export interface Restoration {
  extension: Installed;
  /** The edited files. Null when there were none to keep. */
  trash: TrashEntry | null;
}

async function requireSealed(workspace: Workspace, slot: Slot): Promise<Snapshot> {
  const approval = slot.record?.approval;
  const sealed = approval && (await readSealed(workspace.home, approval));
  if (sealed === undefined) {
    const cause = approval ? "its sealed copy is damaged or gone" : "it was never approved";
    throw new Refusal(
      "no-sealed-copy",
      `${slot.id} cannot be restored, because ${cause}.`,
      "Review and enable what is installed, or remove it and import it again.",
    ).about({ extension: refKey(slot) });
  }
  return sealed;
}

/** Whether what lies outside the digest, execute bits and left-out entries, is as it was too. */
async function hasNoStrays(workspace: Workspace, slot: Slot, sealed: Snapshot): Promise<boolean> {
  const { files, leftOut } = (await captureInstalled(workspace, slot)).snapshot;
  return (
    leftOut.every(({ reason }) => reason === "origin" || reason === "litter") &&
    [...files.values()].every((file) => file.executable === sealed.files.get(file.path)?.executable)
  );
}

/** Puts the approved bytes back, and keeps what they replace in the trash. */
export function restoreApproved(workspace: Workspace, name: string): Promise<Restoration> {
  return transact(workspace, async (transaction) => {
    const slot = new SlotIndex(workspace, transaction.ledger).require(name);
    const sealed = await requireSealed(workspace, slot);
    const current = await inspectSlot(workspace, slot, takeForComparing);
    if (current.digest === sealed.digest && (await hasNoStrays(workspace, slot, sealed))) {
      return { extension: current, trash: null };
    }

    const originFile = join(folderOf(workspace, slot), ORIGIN_FILE);
    const trash = await replaceFolder(transaction, slot, sealed, (staged) => {
      const origin = slot.record?.origin;
      if (origin === undefined && slot.refusal === undefined && exists(originFile)) {
        cpSync(originFile, join(staged, ORIGIN_FILE), { recursive: true, verbatimSymlinks: true });
      } else {
        writeOriginFile(staged, origin, slot.placement);
      }
    });

    const detail = { extension: refKey(slot), digest: sealed.digest };
    transaction.journal.push({ kind: "restored", detail });
    const restored = new SlotIndex(workspace, transaction.ledger).require(refKey(slot));
    return { extension: await inspectSlot(workspace, restored), trash };
  });
}
