import { Refusal } from "../../../../shared/failure.ts";
import { refKey, type TrashEntry } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { assertBuilt, assertSignatureHolds, type Package } from "../../formats/package.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import { ledgerKey } from "../../state/ledger.ts";
import type { LedgerRecord } from "../../state/ledger-schema.ts";
import { summarize } from "../../state/workspace/installed.ts";
import { writeOriginFile } from "../../state/workspace/origin-file.ts";
import { replaceFolder } from "../../state/workspace/replace.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { type Consent, checkConsent, recordApproval } from "../../trust/approve.ts";
import { hasBlockingGuard } from "../../trust/boundaries.ts";
import { acceptCommandHash, type CommandHashAnswer } from "../../trust/command-hash.ts";
import { SlotIndex } from "../../trust/find.ts";
import { inspectSlot } from "../../trust/list.ts";
import { consentedBoundaries } from "../../trust/native-code.ts";
import { assertMayImport } from "../../trust/policy/admission.ts";
import type { OpenReview } from "../../trust/review.ts";
import { approvedRow, type Enabled } from "../activation.ts";
import { transact } from "../transact.ts";
import { installedSnapshot } from "./review-update.ts";

export interface Updated {
  extension: Enabled;
  /** The folder that was replaced. Null when it was missing. */
  trash: TrashEntry | null;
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
async function replaceableSlot(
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

function journalImport({ journal }: Transaction, { extension, snapshot }: Package): void {
  const detail = { extension: refKey(extension), digest: snapshot.digest };
  journal.push({ kind: "imported", detail });
}

/** `record` takes the place of the slot's own, which says what to roll back to. */
function swapIn(
  transaction: Transaction,
  slot: Slot,
  incoming: Package,
  record: LedgerRecord,
): Promise<TrashEntry | null> {
  const { approval, origin, previous } = slot.record ?? {};
  // After an import that awaited approval, the origin is no longer that of the approved bytes.
  const isNoted = previous?.approval.digest === approval?.digest;
  if (approval !== undefined && approval.digest !== incoming.snapshot.digest && !isNoted) {
    record.previous = { approval, origin };
  }
  record.origin = incoming.origin;
  record.imported = summarize(incoming);
  transaction.ledger.records.set(ledgerKey(slot), record);
  return replaceFolder(transaction, slot, incoming.snapshot, (staged) =>
    writeOriginFile(staged, incoming.origin, incoming.extension.placement),
  );
}

/**
 * Seals the reviewed update and swaps it in. Until the commit, the old version is in service.
 * As `updated` it leaves the switch as it was, and as `enabled` it turns it on.
 */
export function applyUpdate(
  workspace: Workspace,
  shown: OpenReview,
  consent: Consent,
  replaceEdits: boolean,
  event: "updated" | "enabled" = "updated",
): Promise<Updated> {
  const { current: incoming, review } = shown;
  return transact(workspace, async (transaction) => {
    checkConsent(transaction, incoming, consent);
    const slot = await replaceableSlot(transaction, shown, replaceEdits);
    if (event === "enabled") {
      journalImport(transaction, incoming);
    }
    const pins = consentedBoundaries(incoming, consent);
    const record = await recordApproval(transaction, slot, incoming, pins, event);
    const trash = await swapIn(transaction, slot, incoming, record);
    const row = approvedRow(transaction, { ...slot, record }, incoming);
    return { extension: { ...row, keyChange: review.keyChange }, trash };
  });
}

/**
 * Swaps an update in with nothing approved, so the extension goes out of service. The earlier
 * approval stays in the record, for the next review to compare with, and serves no other bytes.
 */
export function importUpdate(
  workspace: Workspace,
  shown: OpenReview,
  pin: CommandHashAnswer | undefined,
  replaceEdits: boolean,
): Promise<Updated> {
  const { current: incoming } = shown;
  return transact(workspace, async (transaction) => {
    if (pin !== undefined) {
      acceptCommandHash(transaction, incoming, pin);
    }
    assertSignatureHolds(incoming);
    assertBuilt(incoming);
    await assertMayImport(incoming);
    const slot = await replaceableSlot(transaction, shown, replaceEdits);

    const { kind, id, location } = slot;
    const record = { ...(slot.record ?? { kind, id, location, enabled: false, boundaries: [] }) };
    const isApproved = slot.record?.approval?.digest === incoming.snapshot.digest;
    // Only Disable switches a guard off. Under other bytes than the approved ones it goes on blocking.
    record.enabled &&= isApproved || hasBlockingGuard(record);
    const trash = await swapIn(transaction, slot, incoming, record);
    journalImport(transaction, incoming);
    return { extension: await inspectSlot(workspace, { ...slot, present: true, record }), trash };
  });
}
