import { join } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import { type Installed, refKey, type TrashEntry } from "../../../shared/workspace.ts";
import { exists } from "../base/files/exists.ts";
import { moveTree } from "../base/files/move.ts";
import { foldName } from "../base/snapshot/portable-name.ts";
import type { Workspace } from "../base/workspace.ts";
import { recoverData } from "../delivery/added/removed.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { ledgerKey } from "../state/ledger.ts";
import { forgetCredentials } from "../state/vault/forget.ts";
import { locationOf, prepareFolders } from "../state/workspace/layout.ts";
import { Occupancy } from "../state/workspace/occupancy.ts";
import { describeTrashed, readTrash, type Trashed } from "../state/workspace/trash.ts";
import { SlotIndex } from "../trust/find.ts";
import { inspectSlot } from "../trust/list.ts";
import { readRemoved } from "../trust/removed.ts";
import { reinstate } from "./reinstate.ts";
import { transact } from "./transact.ts";

export function findTrashed(workspace: Workspace, wanted: string): Trashed {
  const trashed = readTrash(workspace).find(({ entry, note }) =>
    [entry, note.id, refKey(note)].map(foldName).includes(foldName(wanted)),
  );
  if (trashed === undefined) {
    const hint = suggest("See what it holds.", "trash");
    throw new Refusal("not-found", `The trash holds nothing named ${wanted}.`, hint);
  }
  return trashed;
}

async function recoverWithin(transaction: Transaction, wanted: string): Promise<Installed> {
  const { workspace, ledger } = transaction;
  const trashed = findTrashed(workspace, wanted);
  const { note, files, folder } = trashed;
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
  const removed = readRemoved(workspace.home, trashed.entry);
  await prepareFolders(workspace, place);
  await forgetCredentials(transaction, note);
  transaction.log.note({ kind: "untrashed", from: files, to: target });
  await moveTree(files, target);
  await recoverData(transaction, trashed);
  transaction.spent.push(folder);

  const record = { ...place, origin, imported, enabled: false, boundaries: [] };
  ledger.records.set(ledgerKey(note), record);
  if (removed !== undefined) {
    await reinstate(transaction, refKey(note), removed);
  }
  const slot = new SlotIndex(workspace, ledger).require(refKey(note));
  const digest = slot.record?.enabled ? slot.record.approval?.digest : undefined;
  transaction.journal.push({ kind: "recovered", detail: { extension: refKey(note), digest } });
  return inspectSlot(workspace, slot);
}

/** Undoes all the removals or none, by trash entry or by id. The same bytes get back all that they had. */
export function recoverFromTrash(workspace: Workspace, ...wanted: string[]): Promise<Installed[]> {
  return transact(workspace, async (transaction) => {
    const rows: Installed[] = [];
    for (const each of wanted) {
      rows.push(await recoverWithin(transaction, each));
      await transaction.keepLock();
    }
    return rows;
  });
}

/** Newest first, each with the folder that holds its files. */
export function listTrash(workspace: Workspace): (TrashEntry & { path: string })[] {
  return readTrash(workspace).map((each) => ({ ...describeTrashed(each), path: each.files }));
}

/** Without the paths, which the page is never given. */
export function readTrashEntries(workspace: Workspace): TrashEntry[] {
  return readTrash(workspace).map(describeTrashed);
}
