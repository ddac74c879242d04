import { join } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { refKey, type TrashEntry } from "../../../shared/workspace.ts";
import { exists } from "../base/files/exists.ts";
import { rename } from "../base/files/retry.ts";
import { withStaged } from "../base/files/staging.ts";
import { isSafeId } from "../formats/id.ts";
import type { Package } from "../formats/package.ts";
import { formatById } from "../formats/table.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { ledgerKey } from "../state/ledger.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { forgetCredentials } from "../state/vault/forget.ts";
import { installedForm, summarize } from "../state/workspace/installed.ts";
import { locationOf, prepareFolders } from "../state/workspace/layout.ts";
import { nameTaken, type Occupancy } from "../state/workspace/occupancy.ts";
import { writeOriginFile } from "../state/workspace/origin-file.ts";
import { replaceFolder } from "../state/workspace/replace.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { SlotIndex } from "../trust/find.ts";
import { asPrevious } from "../trust/previous.ts";
import type { OpenReview } from "../trust/review.ts";
import { installedSnapshot } from "./updates/review-update.ts";

/** The same package under another id. */
export function renamed(opened: Package, id: string | undefined): Package {
  if (id === undefined || id === opened.extension.id) {
    return opened;
  }
  const { canRename, label } = formatById(opened.extension.format);
  if (!canRename) {
    const message = `The id of a ${label} is fixed by its manifest.`;
    throw new Refusal("invalid-package", message, "Import it under its own id.");
  }
  if (!isSafeId(id)) {
    const hint = "Use at most 64 letters, digits and hyphens, such as my-notes.";
    throw new Refusal("unsafe-path", `"${id}" cannot be an id.`, hint);
  }
  return { ...opened, extension: { ...opened.extension, id } };
}

export function journalImport({ journal }: Transaction, { extension, snapshot }: Package): void {
  const detail = { extension: refKey(extension), digest: snapshot.digest };
  journal.push({ kind: "imported", detail });
}

/** Copies the snapshot in, disabled. It never reads the source again. */
export async function placePackage(
  transaction: Transaction,
  opened: Package,
  occupancy: Occupancy,
): Promise<Slot> {
  const { workspace, ledger, log } = transaction;
  const { kind, id, format, placement } = opened.extension;
  occupancy.assertRoomFor(opened.extension);
  const location = locationOf(opened.extension);
  const path = join(workspace.root, location);
  if (exists(path)) {
    throw nameTaken(opened.extension).about({ extension: refKey(opened.extension) });
  }

  const parent = await prepareFolders(workspace, { kind, id, location });
  const files = installedForm(opened.snapshot, { kind, id, location });
  await withStaged(parent, files, "writable", async (staged) => {
    writeOriginFile(staged, opened.origin, placement);
    // A newcomer must not inherit the values of a folder that was deleted by hand.
    await forgetCredentials(transaction, opened.extension);
    // A power cut that loses this line leaves a disabled folder, unless a record is waiting for it.
    const flush = ledger.records.has(ledgerKey(opened.extension));
    log.note({ kind: "placed", staged, path, digest: opened.snapshot.digest }, { flush });
    rename(staged, path);
  });

  const record: LedgerRecord = {
    kind,
    id,
    location,
    origin: opened.origin,
    imported: summarize(opened),
    enabled: false,
    boundaries: [],
  };
  ledger.records.set(ledgerKey(record), record);
  occupancy.add(opened.extension);
  journalImport(transaction, opened);
  return { kind, id, location, format, placement, present: true, record };
}

export function assertEditsMayGo({ review }: OpenReview, replaceEdits: boolean): void {
  if (review.localEdits !== undefined && !replaceEdits) {
    throw new Refusal(
      "local-edits",
      `${review.id} was edited after it was imported, and the update would replace those edits.`,
      "Compare both sides in the review. With --force, the edited copy goes to the trash.",
    ).about({ extension: refKey(review), digest: review.digest });
  }
}

/** The slot to replace, provided that its files are still those that the review compared with. */
export async function replaceableSlot(
  { workspace, ledger }: Transaction,
  shown: OpenReview,
  replaceEdits: boolean,
): Promise<Slot> {
  const slot = new SlotIndex(workspace, ledger).require(refKey(shown.review));
  assertEditsMayGo(shown, replaceEdits);
  if ((await installedSnapshot(workspace, slot))?.digest !== shown.installed?.digest) {
    const message = `The files of ${slot.id} changed while the update was being reviewed.`;
    throw new Refusal("source-changed", message, "Review the update again.");
  }
  return slot;
}

/** `record` takes the place of the slot's own, which says what to roll back to. */
export function swapIn(
  transaction: Transaction,
  slot: Slot,
  incoming: Package,
  record: LedgerRecord,
): Promise<TrashEntry | null> {
  const { approval, imported, previous } = slot.record ?? {};
  // After an import that awaited approval, the origin is no longer that of the approved bytes.
  const isNoted =
    previous?.approval.digest === approval?.digest && imported?.digest !== approval?.digest;
  if (slot.record && approval && approval.digest !== incoming.snapshot.digest && !isNoted) {
    record.previous = asPrevious(slot.record);
  }
  record.origin = incoming.origin;
  record.imported = summarize(incoming);
  transaction.ledger.records.set(ledgerKey(slot), record);
  return replaceFolder(transaction, slot, incoming.snapshot, (staged) =>
    writeOriginFile(staged, incoming.origin, incoming.extension.placement),
  );
}
