import { seeContents } from "../../../../shared/common-hints.ts";
import { NATIVE_CODE } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { Boundary } from "../../../../shared/review.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { readLedger } from "../../state/ledger.ts";
import type { LedgerRecord } from "../../state/ledger-schema.ts";
import { openInstalled } from "../../state/workspace/installed.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { type Answer, requireBoundary } from "../../trust/boundaries.ts";
import { SlotIndex } from "../../trust/find.ts";
import { boundariesOf, type OpenReview } from "../../trust/review.ts";
import type { Context, Plan } from "../decide.ts";
import { fetchPinned } from "../packages/pinned.ts";
import { reviewToApprove } from "../review.ts";
import { approveMore } from "../take-in.ts";
import { transact } from "../transact.ts";

export interface NativeCode {
  /** `plugin:<id>`. */
  extension: string;
  digest: string;
  boundary: Boundary;
}

function notEnabled(slot: Slot): Refusal {
  return new Refusal(
    "approval-required",
    `${slot.id} is not enabled with the bytes that it has now.`,
    suggest("Review and enable it first.", "enable", slot),
  ).about({ extension: refKey(slot) });
}

/** The slot's record, provided that it is enabled with exactly these bytes. */
function recordInService(slot: Slot, opened: Package): LedgerRecord {
  if (!slot.record?.enabled || slot.record.approval?.digest !== opened.snapshot.digest) {
    throw notEnabled(slot);
  }
  return slot.record;
}

/** What may be trusted with no hash in hand, because its digest has been accepted already. */
export async function nativeCodeInService(workspace: Workspace, name: string): Promise<NativeCode> {
  const ledger = readLedger(workspace);
  const slot = new SlotIndex(workspace, ledger).require(name);
  const opened = await openInstalled(workspace, slot);
  const extension = refKey(slot);
  const boundary = boundariesOf(opened, slot.record, workspace).find(
    ({ id }) => id === NATIVE_CODE,
  );
  if (boundary === undefined) {
    throw new Refusal(
      "not-found",
      `${slot.id} has no native code to trust.`,
      seeContents(slot),
    ).about({ extension });
  }
  recordInService(slot, opened);
  return { extension, digest: opened.snapshot.digest, boundary };
}

export function approveBoundary(workspace: Workspace, name: string, pin: Answer): Promise<void> {
  return transact(workspace, async (transaction) => {
    const slot = new SlotIndex(workspace, transaction.ledger).require(name);
    const opened = await openInstalled(workspace, slot);
    await approveMore(transaction, recordInService(slot, opened), opened, [pin]);
  });
}

export interface ApprovalPlan extends Plan<Omit<Answer, "id">, void> {
  show(): Promise<{ shown: OpenReview; boundary: Boundary }>;
}

export function planApproval(
  context: Context,
  { name, id }: { name: string; id: string },
): ApprovalPlan {
  return {
    async show(): Promise<{ shown: OpenReview; boundary: Boundary }> {
      const shown = await reviewToApprove(context, name);
      return {
        shown,
        boundary: requireBoundary(shown.review.boundaries, refKey(shown.review), id),
      };
    },
    async carryOut(answer: Omit<Answer, "id">): Promise<void> {
      await fetchPinned(context, name, { ...answer, id });
      return approveBoundary(context.workspace, name, { ...answer, id });
    },
  };
}

export async function planTrust(
  { workspace }: Context,
  name: string,
): Promise<NativeCode & Plan<true, void>> {
  const code = await nativeCodeInService(workspace, name);
  const { id, hash } = code.boundary;
  return { ...code, carryOut: () => approveBoundary(workspace, code.extension, { id, hash }) };
}
