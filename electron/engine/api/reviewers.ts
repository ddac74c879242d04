import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import type { Reviewer } from "../../../shared/team.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import { type Ledger, readLedger } from "../state/ledger.ts";
import { findSlots } from "../state/workspace/slots.ts";
import { checkedFingerprint, readRecords } from "../trust/team/review-record.ts";
import { transact } from "./transact.ts";

/** The trusted keys, then the others that signed a review of something that is installed. */
export function listReviewers(
  workspace: Workspace,
  ledger: Ledger = readLedger(workspace),
): Reviewer[] {
  const reviewers = new Map<string, Reviewer>(ledger.reviewers);
  const records = findSlots(workspace, ledger).flatMap((slot) => readRecords(workspace, slot));
  for (const read of records) {
    if ("record" in read) {
      const { fingerprint, record } = read;
      const known = reviewers.get(fingerprint);
      reviewers.set(fingerprint, { ...known, fingerprint, name: known?.name ?? record.name });
    }
  }
  return [...reviewers.values()];
}

/** Also disables what was enabled on that reviewer's word, and returns those extensions. */
export function revokeReviewer(workspace: Workspace, given: string): Promise<string[]> {
  return transact(workspace, async ({ ledger, journal }) => {
    const fingerprint = checkedFingerprint(given);
    if (!ledger.reviewers.delete(fingerprint)) {
      throw new Refusal(
        "not-found",
        `This workspace trusts no reviewer with the fingerprint ${fingerprint}.`,
        suggest("See the ones that it trusts.", "reviewers"),
      );
    }
    journal.push({ kind: "reviewer-revoked", detail: { fingerprint } });

    const vouched = [...ledger.records.values()].filter(
      (record) => record.approval?.reviewer === fingerprint,
    );
    const enabled = vouched.filter((record) => record.enabled);
    for (const record of vouched) {
      // Or enabling it again would wake boundaries that only the reviewer had looked at.
      record.boundaries = [];
    }
    for (const record of enabled) {
      record.enabled = false;
      journal.push({ kind: "disabled", detail: { extension: refKey(record), fingerprint } });
    }
    return enabled.map(refKey);
  });
}
