import { Refusal } from "../../../../shared/failure.ts";
import { blank, suggest } from "../../../../shared/hint.ts";
import { partTitle } from "../../../../shared/part-names.ts";
import type { ReviewedExtension, ReviewedSet, Reviewer } from "../../../../shared/team.ts";
import { type Installed, refKey } from "../../../../shared/workspace.ts";
import { announce } from "../../base/notices.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import { openInstalled } from "../../state/workspace/installed.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { sameHash } from "../../trust/accept.ts";
import { SlotIndex } from "../../trust/find.ts";
import { rowOf } from "../../trust/list.ts";
import { checkedFingerprint } from "../../trust/team/review-record.ts";
import type { Context, Plan } from "../decide.ts";
import { fetchPinned } from "../packages/pinned.ts";
import { hidesPackages } from "../packages/unseen.ts";
import { reviewedSet } from "../reviewed-set.ts";
import { takeIn } from "../take-in.ts";
import { transact } from "../transact.ts";

/** What a person said yes to: the hash of the set that they were shown. */
export interface SetConsent {
  hash: string;
  /** Fingerprints of publishers' keys to trust from now on. */
  publishers: string[];
  /** A reviewer's signature does not accept a risk for anyone else. */
  acceptRisk?: string;
}

/** Why there is no point in asking about this set. */
function assertEnableable({ reviewer, extensions }: ReviewedSet): void {
  const { fingerprint, trustedAt } = reviewer;
  if (trustedAt === undefined) {
    throw new Refusal(
      "reviewer-untrusted",
      `This workspace does not trust ${fingerprint} as a reviewer.`,
      suggest("Check it with its owner, then trust it.", "reviewers trust", blank("fingerprint")),
    ).about({ fingerprint });
  }
  if (extensions.length === 0) {
    throw new Refusal(
      "not-found",
      "That reviewer has signed nothing that is installed here.",
      suggest("Ask them to sign these versions, or restore what is locked.", "install"),
    ).about({ fingerprint });
  }
}

async function approveMember(
  transaction: Transaction,
  slot: Slot,
  member: ReviewedExtension,
  reviewer: string,
  { publishers, acceptRisk }: SetConsent,
): Promise<void> {
  const { digest, withdrawn } = member;
  const opened = await openInstalled(transaction.workspace, slot);
  const unseen = member.boundaries.filter(
    (each) => each.sealing?.state === "unfetched" && hidesPackages(slot.record, opened, each),
  );
  for (const { id } of unseen) {
    announce({
      code: "approval-required",
      message: `The review of ${slot.id} covers no packages of ${id}, which still awaits approval.`,
      hint: suggest(
        "Review them yourself, or ask the reviewer to sign again.",
        "approve",
        slot,
        id,
      ),
    });
  }
  const boundaries = member.boundaries
    .filter((each) => !unseen.includes(each))
    .map((boundary) => ({ ...boundary, acceptRisk }));
  for (const boundary of withdrawn) {
    const detail = { extension: refKey(slot), boundary };
    transaction.journal.push({ kind: "boundary-revoked", detail });
  }
  if (slot.record !== undefined) {
    const kept = new Set(boundaries.filter((each) => each.approved).map(({ id }) => id));
    slot.record.boundaries = slot.record.boundaries.filter(({ id }) => kept.has(id));
  }
  const consent = { digest, boundaries, publishers };
  await takeIn(transaction, { opened, installed: slot, consent });
  if (slot.record?.approval !== undefined) {
    slot.record.approval.reviewer = reviewer;
  }
}

/** Enables all of the set or none, with exactly the signed boundaries, in one commit. */
export function enableReviewed(
  workspace: Workspace,
  fingerprint: string,
  consent: SetConsent,
): Promise<Installed[]> {
  return transact(workspace, async (transaction) => {
    const set = await reviewedSet(workspace, fingerprint, transaction.ledger);
    const reviewer = set.reviewer.fingerprint;
    assertEnableable(set);
    if (!sameHash(consent.hash, set.hash)) {
      throw new Refusal(
        "digest-mismatch",
        "What that reviewer has signed does not have the hash that you accepted.",
        suggest("Look at it again, and accept the hash that is shown.", "reviewers show", reviewer),
      ).about({ fingerprint: reviewer });
    }
    const index = new SlotIndex(workspace, transaction.ledger);
    const rows: Installed[] = [];
    for (const member of set.extensions) {
      const slot = index.require(refKey(member));
      if (!member.upToDate) {
        await approveMember(transaction, slot, member, reviewer, consent);
      }
      rows.push(rowOf(slot, "enabled", member.digest));
      await transaction.keepLock();
    }
    return rows;
  });
}

/** Trust enables nothing by itself, and is no trust in the key as a publisher's. */
export function trustReviewer(workspace: Workspace, given: string): Promise<Reviewer> {
  return transact(workspace, async ({ ledger, journal }) => {
    const fingerprint = checkedFingerprint(given);
    const known = ledger.reviewers.get(fingerprint);
    if (known !== undefined) {
      return known;
    }
    const reviewer = { fingerprint, trustedAt: new Date().toISOString() };
    ledger.reviewers.set(fingerprint, reviewer);
    journal.push({ kind: "reviewer-trusted", detail: { fingerprint } });
    return reviewer;
  });
}

/** Before the lock is taken. The lockfile leads to the packages that were signed. */
async function fetchPackages(context: Context, fingerprint: string): Promise<void> {
  const set = await reviewedSet(context.workspace, fingerprint);
  assertEnableable(set);
  for (const member of set.extensions) {
    for (const boundary of member.boundaries.filter(({ approved }) => !approved)) {
      if (!(await fetchPinned(context, refKey(member), boundary))) {
        throw new Refusal(
          "boundary-mismatch",
          `${partTitle(boundary.id)} of ${member.id} would get other packages than those that were signed.`,
          "Ask the reviewer to commit the lockfile with their review, or to sign again.",
        ).about({ extension: refKey(member), boundary: boundary.id });
      }
    }
  }
}

export function planReviewedSet(
  context: Context,
  fingerprint: string,
): Plan<SetConsent, Installed[]> & { show(): Promise<ReviewedSet> } {
  const { workspace } = context;
  return {
    async show(): Promise<ReviewedSet> {
      const set = await reviewedSet(workspace, fingerprint);
      assertEnableable(set);
      return set;
    },
    async carryOut(consent: SetConsent): Promise<Installed[]> {
      await fetchPackages(context, fingerprint);
      return enableReviewed(workspace, fingerprint, consent);
    },
  };
}

export function planReviewer({ workspace }: Context, fingerprint: string): Plan<true, Reviewer> {
  return { carryOut: () => trustReviewer(workspace, fingerprint) };
}
