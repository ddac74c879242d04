import { join } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { type Installed, refKey, type TrashEntry } from "../../../shared/workspace.ts";
import { exists } from "../base/files/exists.ts";
import { moveTree } from "../base/files/move.ts";
import { foldName } from "../base/snapshot/portable-name.ts";
import type { Workspace } from "../base/workspace.ts";
import { ledgerKey } from "../state/ledger.ts";
import { forgetCredentials } from "../state/vault/forget.ts";
import { locationOf, prepareFolders } from "../state/workspace/layout.ts";
import { Occupancy } from "../state/workspace/occupancy.ts";
import { moveToTrash, readTrash, type Trashed } from "../state/workspace/trash.ts";
import { SlotIndex } from "../trust/find.ts";
import { inspectSlot } from "../trust/list.ts";
import { transact } from "./transact.ts";

export interface Removal extends Pick<Installed, "kind" | "id"> {
  /** Null when the folder was already gone, or stays in its place. */
  trash: TrashEntry | null;
  /** The settings file that no longer declares it. */
  undeclared?: string;
}

/** Moves the folders to the trash and forgets their approvals and credentials. */
export function removeExtensions(workspace: Workspace, names: string[]): Promise<Removal[]> {
  return transact(workspace, async (transaction) => {
    const removals: Removal[] = [];
    for (const slot of new SlotIndex(workspace, transaction.ledger).requireAll(names)) {
      if (slot.inPlace && slot.declared === undefined && slot.refusal !== undefined) {
        throw slot.refusal;
      }
      if (slot.declared !== undefined) {
        await (await import("../state/codework-settings/edit.ts")).undeclare(
          transaction,
          slot.declared.spec,
        );
      }
      const isMovable = slot.present && !slot.inPlace;
      const trash = isMovable ? await moveToTrash(transaction, slot, "removed") : null;
      if (slot.record !== undefined) {
        transaction.ledger.records.delete(ledgerKey(slot));
      }
      await forgetCredentials(transaction, slot);
      const detail = { extension: refKey(slot), digest: slot.record?.approval?.digest };
      transaction.journal.push({ kind: "removed", detail });
      removals.push({ kind: slot.kind, id: slot.id, trash, undeclared: slot.declared?.file.path });
      await transaction.keepLock();
    }
    return removals;
  });
}

function findTrashed(workspace: Workspace, wanted: string): Trashed {
  const trashed = readTrash(workspace).find(({ entry, note }) =>
    [entry, note.id, refKey(note)].map(foldName).includes(foldName(wanted)),
  );
  if (trashed === undefined) {
    const hint = "Run `plugseal trash` to see what it holds.";
    throw new Refusal("not-found", `The trash holds nothing named ${wanted}.`, hint);
  }
  return trashed;
}

/** Undoes a removal, by trash entry or by id. It comes back disabled: only a review approves. */
export function recoverFromTrash(workspace: Workspace, wanted: string): Promise<Installed> {
  return transact(workspace, async (transaction) => {
    const { ledger } = transaction;
    const { note, files, folder } = findTrashed(workspace, wanted);
    const { kind, id, origin, imported, location = locationOf(note) } = note;
    const place = { kind, id, location };
    const target = join(workspace.root, location);
    if (new Occupancy(workspace, ledger).has(note) || exists(target)) {
      throw new Refusal(
        "name-taken",
        `This workspace has a ${kind} named ${id} again.`,
        `Remove that one first, or copy what you need from ${files}`,
      );
    }
    await prepareFolders(workspace, place);
    await forgetCredentials(transaction, note);
    transaction.log.note({ kind: "untrashed", from: files, to: target });
    await moveTree(files, target);
    transaction.spent.push(folder);

    const record = { ...place, origin, imported, enabled: false, boundaries: [] };
    ledger.records.set(ledgerKey(note), record);
    transaction.journal.push({ kind: "recovered", detail: { extension: refKey(note) } });
    const slot = new SlotIndex(workspace, ledger).require(refKey(note));
    return inspectSlot(workspace, slot);
  });
}
