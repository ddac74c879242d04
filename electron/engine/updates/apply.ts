import { Refusal } from "../../../shared/failure.ts";
import { refKey, type TrashEntry } from "../../../shared/workspace.ts";
import type { OpenReview } from "../review/review.ts";
import { type Consent, checkConsent, recordApproval } from "../trust/approve.ts";
import { transact } from "../trust/transaction.ts";
import type { Enabled } from "../workspace/activation.ts";
import { SlotIndex } from "../workspace/find.ts";
import { summarize } from "../workspace/installed.ts";
import { rowOf } from "../workspace/list.ts";
import { writeOriginFile } from "../workspace/origin-file.ts";
import { replaceFolder } from "../workspace/replace.ts";
import type { Workspace } from "../workspace/workspace.ts";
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

/** Seals the reviewed update and swaps it in. Until the commit, the old version is in service. */
export function applyUpdate(
  workspace: Workspace,
  shown: OpenReview,
  consent: Consent,
  replaceEdits: boolean,
): Promise<Updated> {
  const { current: incoming, review } = shown;
  return transact(workspace, async (transaction) => {
    const slot = new SlotIndex(workspace, transaction.ledger).require(refKey(review));
    checkConsent(transaction, incoming, consent);
    assertEditsMayGo(shown, replaceEdits);
    if ((await installedSnapshot(workspace, slot))?.digest !== shown.installed?.digest) {
      const message = `The files of ${slot.id} changed while the update was being reviewed.`;
      throw new Refusal("source-changed", message, "Review the update again.");
    }

    const { approval, origin } = slot.record ?? {};
    const record = await recordApproval(transaction, slot, incoming, consent.boundaries, "updated");
    record.origin = incoming.origin;
    record.imported = summarize(incoming);
    if (approval !== undefined && approval.digest !== review.digest) {
      record.previous = { approval, origin };
    }
    const trash = await replaceFolder(transaction, slot, incoming.snapshot, (staged) =>
      writeOriginFile(staged, incoming.origin),
    );
    const row = rowOf({ ...slot, record }, record.enabled ? "enabled" : "disabled", review.digest);
    return { extension: { ...row, keyChange: review.keyChange }, trash };
  });
}
