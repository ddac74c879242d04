import type { ExtensionRef } from "../../../../shared/extension.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Approval } from "../../state/ledger-schema.ts";
import { keyFingerprint, recordBy } from "./review-record.ts";
import type { ReviewRecord } from "./review-record-schema.ts";
import type { Withdrawal } from "./withdrawal-schema.ts";
import { readWithdrawals } from "./withdrawals.ts";

/** Why a well-signed review counts no longer. */
export interface Lapse {
  status: "withdrawn" | "expired" | "invalid";
  reason: string;
}

type Dated = Pick<ReviewRecord, "kind" | "id" | "digest" | "signedAt" | "expiresAt">;

function withdrawalsBy(workspace: Workspace, ref: ExtensionRef, key: string): Withdrawal[] {
  return readWithdrawals(workspace, ref).filter(
    ({ publicKey }) => keyFingerprint(publicKey) === key,
  );
}

/** A version 1 review has no date, and is older than any withdrawal. */
function ends({ digest, withdrawnAt }: Withdrawal, review: Dated): boolean {
  return (digest ?? review.digest) === review.digest && (review.signedAt ?? "") <= withdrawnAt;
}

export function lapseOf(
  workspace: Workspace,
  review: Dated,
  fingerprint: string,
): Lapse | undefined {
  try {
    const ended = withdrawalsBy(workspace, review, fingerprint).find((each) => ends(each, review));
    if (ended !== undefined) {
      return { status: "withdrawn", reason: `Its reviewer took it back at ${ended.withdrawnAt}.` };
    }
  } catch (error) {
    return { status: "invalid", reason: `It may be withdrawn. ${expectedFailure(error).message}` };
  }
  const { expiresAt } = review;
  return expiresAt !== undefined && expiresAt <= new Date().toISOString()
    ? { status: "expired", reason: `It held until ${expiresAt}.` }
    : undefined;
}

/** For an approval that was given on a reviewer's word: why that word stands no longer. */
export function whyLapsed(
  workspace: Workspace,
  { kind, id }: ExtensionRef,
  { reviewer, digest }: Approval,
): string | undefined {
  if (reviewer === undefined) {
    return undefined;
  }
  const record = recordBy(workspace, { kind, id }, reviewer);
  // Deleting the review must not hide its withdrawal.
  const review = record?.digest === digest ? record : { kind, id, digest };
  const lapse = lapseOf(workspace, review, reviewer);
  return lapse && `It was enabled on a review that is ${lapse.status}. ${lapse.reason}`;
}

/** Now, or just after all that this key has said of the extension, whatever the clocks were then. */
export function nextMoment(workspace: Workspace, ref: ExtensionRef, fingerprint: string): number {
  const said = [
    recordBy(workspace, ref, fingerprint)?.signedAt,
    ...withdrawalsBy(workspace, ref, fingerprint).map(({ withdrawnAt }) => withdrawnAt),
  ];
  return Math.max(Date.now(), ...said.map((moment) => (Date.parse(moment ?? "") || 0) + 1));
}
