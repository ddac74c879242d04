import { setImmediate as nextTurn } from "node:timers/promises";
import { Refusal } from "../../../shared/failure.ts";
import { isInstructionPack } from "../../../shared/requirements.ts";
import type { ReviewedExtension, ReviewedSet } from "../../../shared/team.ts";
import { type Installed, refKey } from "../../../shared/workspace.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { canonicalHash } from "../base/snapshot/hash.ts";
import type { Workspace } from "../base/workspace.ts";
import { assertSignatureHolds, type Package } from "../formats/package.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { type Ledger, readLedger } from "../state/ledger.ts";
import { openInstalled } from "../state/workspace/installed.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import { sameHash } from "../trust/accept.ts";
import { checkConsent, recordApproval } from "../trust/approve.ts";
import { SlotIndex } from "../trust/find.ts";
import { rowOf } from "../trust/list.ts";
import { reviewPackage } from "../trust/review.ts";
import { checkedFingerprint } from "../trust/team/review-record.ts";
import { signedBy } from "../trust/team/reviews.ts";
import { listReviewers } from "./reviewers.ts";
import { transact } from "./transact.ts";

/** What a person said yes to: the hash of the set that they were shown. */
export interface SetConsent {
  hash: string;
  /** Fingerprints of publishers' keys to trust from now on. */
  publishers: string[];
  /** A reviewer's signature does not accept a risk for anyone else. */
  acceptRisk?: string;
}

function memberOf(
  workspace: Workspace,
  ledger: Ledger,
  { record }: Slot,
  opened: Package,
  signed: Set<string>,
): ReviewedExtension {
  const { review } = reviewPackage(workspace, ledger, opened, record);
  const { kind, id, name, digest, signature } = review;
  const boundaries = review.boundaries
    .filter(({ id }) => signed.has(id))
    .filter(({ id, approved }) => approved || !isInstructionPack(review, id));
  const withdrawn = review.boundaries.filter((each) => each.approved && !signed.has(each.id));
  const isEnabled = record?.enabled === true && record.approval?.digest === digest;
  const publisher = { name: review.publisher ?? "", trusted: review.publisherTrusted };
  return {
    kind,
    id,
    name,
    digest,
    boundaries,
    withdrawn: withdrawn.map((each) => each.id),
    publisher:
      signature.status === "valid"
        ? { fingerprint: signature.fingerprint, ...publisher }
        : undefined,
    upToDate: isEnabled && withdrawn.length === 0 && boundaries.every((each) => each.approved),
  };
}

async function memberOrReason(
  workspace: Workspace,
  ledger: Ledger,
  slot: Slot,
  fingerprint: string,
): Promise<ReviewedExtension | { reason: string }> {
  try {
    const opened = await openInstalled(workspace, slot);
    assertSignatureHolds(opened);
    const signed = signedBy(workspace, opened, [fingerprint]);
    return "reason" in signed
      ? signed
      : memberOf(workspace, ledger, slot, opened, signed.boundaries);
  } catch (error) {
    return { reason: expectedFailure(error).message };
  }
}

function hashOf(reviewer: string, members: ReviewedExtension[]): string {
  const extensions = members.map(({ kind, id, digest, boundaries }) => {
    const hashes = Object.fromEntries(boundaries.map((each) => [each.id, each.hash]));
    return { kind, id, digest, boundaries: hashes };
  });
  return canonicalHash({ reviewer, extensions });
}

/** What one reviewer has signed of the bytes that are installed now. It writes nothing. */
export async function reviewedSet(
  workspace: Workspace,
  given: string,
  ledger: Ledger = readLedger(workspace),
): Promise<ReviewedSet> {
  const fingerprint = checkedFingerprint(given);
  const extensions: ReviewedSet["extensions"] = [];
  const excluded: ReviewedSet["excluded"] = [];
  for (const slot of findSlots(workspace, ledger)) {
    const found = await memberOrReason(workspace, ledger, slot, fingerprint);
    if ("reason" in found) {
      excluded.push({ kind: slot.kind, id: slot.id, reason: found.reason });
    } else {
      extensions.push(found);
    }
    // Lets the lock's heartbeat run, when it is held.
    await nextTurn();
  }
  const known = listReviewers(workspace, ledger).find((each) => each.fingerprint === fingerprint);
  const hash = hashOf(fingerprint, extensions);
  return { reviewer: known ?? { fingerprint }, hash, extensions, excluded };
}

/** Why there is no point in asking about this set. */
export function assertEnableable({ reviewer, extensions }: ReviewedSet): void {
  const { fingerprint, trustedAt } = reviewer;
  if (trustedAt === undefined) {
    throw new Refusal(
      "reviewer-untrusted",
      `This workspace does not trust ${fingerprint} as a reviewer.`,
      "Check the fingerprint with its owner, then run: plugseal reviewers trust <fingerprint>",
    ).about({ fingerprint });
  }
  if (extensions.length === 0) {
    throw new Refusal(
      "not-found",
      "That reviewer has signed nothing that is installed here.",
      "Run `plugseal install` to restore what is locked, or ask them to sign these versions.",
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
  const boundaries = member.boundaries.map((boundary) => ({ ...boundary, acceptRisk }));
  const opened = await openInstalled(transaction.workspace, slot);
  checkConsent(transaction, opened, { digest, boundaries, publishers });
  for (const boundary of withdrawn) {
    const detail = { extension: refKey(slot), boundary };
    transaction.journal.push({ kind: "boundary-revoked", detail });
  }
  if (slot.record !== undefined) {
    const kept = new Set(boundaries.filter((each) => each.approved).map(({ id }) => id));
    slot.record.boundaries = slot.record.boundaries.filter(({ id }) => kept.has(id));
  }
  const record = await recordApproval(transaction, slot, opened, boundaries);
  record.approval = record.approval && { ...record.approval, reviewer };
  slot.record = record;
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
        `Look at it again, and accept the hash that is shown: plugseal reviewers show ${reviewer}`,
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
