import { setImmediate as nextTurn } from "node:timers/promises";
import { isInstructionPack } from "../../../shared/requirements.ts";
import type { Boundary } from "../../../shared/review.ts";
import type { ReviewedExtension, ReviewedSet, SignedReview } from "../../../shared/team.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { canonicalHash } from "../base/snapshot/hash.ts";
import type { Workspace } from "../base/workspace.ts";
import { assertSignatureHolds, type Package } from "../formats/package.ts";
import { type Ledger, readLedger } from "../state/ledger.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { openInstalled } from "../state/workspace/installed.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import { isGuard } from "../trust/hook-terms.ts";
import { reviewPackage } from "../trust/review.ts";
import { checkedFingerprint } from "../trust/team/review-record.ts";
import { signedBy } from "../trust/team/reviews.ts";
import { listReviewers } from "./reviewers.ts";

/** The boundary under the hash that was signed, which for a server covers its packages. */
function asSigned(boundary: Boundary, record?: LedgerRecord, hash?: string): Boundary {
  if (hash === undefined) {
    return boundary;
  }
  const inForce = record?.boundaries.find(({ id }) => id === boundary.id)?.packages?.hash;
  const approved = boundary.approved && inForce === hash;
  const details = [...boundary.details, "The signed review covers its packages too."];
  return {
    ...boundary,
    hash,
    approved,
    details,
    caveat: boundary.caveatIfSealed,
    sealing: undefined,
  };
}

function memberOf(
  workspace: Workspace,
  ledger: Ledger,
  { record }: Slot,
  opened: Package,
  by: Pick<SignedReview, "boundaries" | "packages"> | undefined,
): ReviewedExtension {
  const signed = new Set(by?.boundaries);
  const { review } = reviewPackage(workspace, ledger, opened, record);
  const { kind, id, name, digest, signature } = review;
  const boundaries = review.boundaries
    .filter(({ id }) => signed.has(id))
    .map((boundary) => asSigned(boundary, record, by?.packages?.[boundary.id]))
    .filter(({ id, approved }) => approved || !isInstructionPack(review, id));
  // A guard also stands while its new version waits for approval.
  const guards = new Set(
    record?.boundaries.filter(({ hook }) => hook && isGuard(hook)).map(({ id }) => id),
  );
  const withdrawn = review.boundaries.filter(
    ({ id, approved }) => (approved || guards.has(id)) && !signed.has(id),
  );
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
    return "reason" in signed ? signed : memberOf(workspace, ledger, slot, opened, signed[0]);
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
