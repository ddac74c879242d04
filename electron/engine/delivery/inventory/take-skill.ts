import { mkdirSync, readlinkSync, symlinkSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { TrashEntry } from "../../../../shared/workspace.ts";
import { exists } from "../../base/files/exists.ts";
import { moveTree } from "../../base/files/move.ts";
import { removeFile } from "../../base/files/retry.ts";
import type { Workspace } from "../../base/workspace.ts";
import { slugId } from "../../formats/id.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import type { FormerPlace, LedgerRecord } from "../../state/ledger-schema.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { moveToTrash, placeOf } from "../../state/workspace/trash.ts";
import { Destinations } from "../destinations.ts";

function remember(record: LedgerRecord, place: FormerPlace): void {
  record.formerPlaces = [...(record.formerPlaces ?? []), place];
}

export async function trashFolder(
  transaction: Transaction,
  record: LedgerRecord,
  path: string,
): Promise<TrashEntry> {
  const slot: Slot = {
    kind: "skill",
    // An id of its own, so that it can be recovered beside the skill that it became.
    id: slugId(`original-${basename(path)}`),
    location: relative(transaction.workspace.root, path),
    present: true,
    format: "skill",
  };
  const trashed = await moveToTrash(transaction, slot, "replaced");
  remember(record, { path: slot.location, trash: trashed.entry });
  return trashed;
}

export function removeLink(
  { workspace, log }: Transaction,
  record: LedgerRecord,
  path: string,
): void {
  const target = readlinkSync(path);
  log.note({ kind: "unlinked", path, target });
  removeFile(path);
  remember(record, { path: relative(workspace.root, path), target });
}

/** Whether all that an undo would put back is still there. */
export function hasOriginals({ home }: Workspace, places: FormerPlace[]): boolean {
  return places.every((place) => "target" in place || exists(placeOf(home, place.trash).files));
}

/** A delivery in its place is no obstacle while the skill is enabled: disabling withdraws it. */
export function assertReturnable(workspace: Workspace, record: LedgerRecord): void {
  const { id, enabled, formerPlaces = [] } = record;
  if (!hasOriginals(workspace, formerPlaces)) {
    const message = `The original of ${id} is no longer in the trash, so it cannot be put back.`;
    throw new Refusal("not-found", message, suggest("You can remove it.", "remove", record));
  }
  const copies = enabled ? readDeliveries(workspace).copies : [];
  const destinations = new Destinations(workspace);
  for (const place of formerPlaces) {
    const path = resolve(workspace.root, place.path);
    const { refusal } = destinations.follow(dirname(path));
    if (refusal !== undefined) {
      throw refusal;
    }
    if (exists(path) && !copies.some((copy) => copy.path === path)) {
      const message = `The original of ${id} was not put back, because ${place.path} is in the way.`;
      throw new Refusal("name-taken", message, "Move that away, and undo the adoption again.");
    }
  }
}

/** Puts its folders and links back, as they were when it was adopted. */
export async function returnSkill(transaction: Transaction, places: FormerPlace[]): Promise<void> {
  const { workspace, log, spent } = transaction;
  for (const place of places) {
    const path = resolve(workspace.root, place.path);
    mkdirSync(dirname(path), { recursive: true });
    if ("target" in place) {
      symlinkSync(place.target, path, "junction");
    } else {
      const { folder, files } = placeOf(workspace.home, place.trash);
      log.note({ kind: "untrashed", from: files, to: path });
      await moveTree(files, path);
      spent.push(folder);
    }
  }
}
