import { partName } from "../../../../shared/part-names.ts";
import type { SignedReview } from "../../../../shared/team.ts";
import { underDigest } from "../../base/snapshot/earlier-digest.ts";
import { ONLY_LINE_ENDINGS, withEndingsOf } from "../../base/snapshot/line-endings.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { examine } from "../../review/examine.ts";
import type { Ledger } from "../../state/ledger.ts";
import { lapseOf } from "./lapse.ts";
import { type ReadRecord, readRecords } from "./review-record.ts";
import type { ReviewRecord } from "./review-record-schema.ts";

type Judged = Omit<SignedReview, "trusted">;

function whyStale(record: ReviewRecord, opened: Package): string | undefined {
  const snapshot = underDigest(opened.snapshot, record.digest);
  if (snapshot === undefined) {
    const how = withEndingsOf(opened.snapshot, record.digest) ? ` ${ONLY_LINE_ENDINGS}.` : "";
    return `It was signed for other bytes.${how}`;
  }
  const signed = snapshot === opened.snapshot ? opened : { ...opened, snapshot };
  const current = record.boundaries.length > 0 ? examine(signed).boundaries : [];
  const hashes = new Map(current.map(({ id, hash }) => [id, hash]));
  const holds = record.boundaries.every(({ id, hash }) => hashes.get(id) === hash);
  return holds ? undefined : "It was signed for other parts.";
}

function judge(workspace: Workspace, read: ReadRecord, opened: Package): Judged {
  if ("fault" in read) {
    return { status: "invalid", file: read.file, boundaries: [], reason: read.fault };
  }
  const { file, fingerprint, record } = read;
  const signer = { file, fingerprint, name: record.name, expiresAt: record.expiresAt };
  const lapse = lapseOf(workspace, record, fingerprint);
  if (lapse !== undefined) {
    return { ...lapse, ...signer, boundaries: [] };
  }
  const reason = whyStale(record, opened);
  const trees = record.boundaries.flatMap(({ id, packages }) => (packages ? [[id, packages]] : []));
  const packages = trees.length > 0 ? Object.fromEntries(trees) : undefined;
  return reason === undefined
    ? { status: "valid", ...signer, boundaries: record.boundaries.map(({ id }) => id), packages }
    : { status: "stale", ...signer, boundaries: [], reason };
}

/** What the committed records say of exactly these bytes. */
export function reviewsOf(workspace: Workspace, ledger: Ledger, opened: Package): SignedReview[] {
  return readRecords(workspace, opened.extension).map((read) => {
    const review = judge(workspace, read, opened);
    return { ...review, trusted: ledger.reviewers.has(review.fingerprint ?? "") };
  });
}

/** The valid reviews of these bytes by any of these keys, or why there is none. */
export function signedBy(
  workspace: Workspace,
  opened: Package,
  fingerprints: string[],
): Judged[] | { reason: string } {
  const theirs = readRecords(workspace, opened.extension)
    .filter(({ file }) => fingerprints.some((each) => file.endsWith(`/${each}.json`)))
    .map((read) => judge(workspace, read, opened));
  const valid = theirs.filter(({ status }) => status === "valid");
  if (valid.length > 0) {
    return valid;
  }
  const [other] = theirs;
  const reason = other
    ? `The review is ${other.status}. ${other.reason}`
    : "No such reviewer has signed it.";
  return { reason };
}

/** Undefined when one of these keys signed the bytes, and one of them each of these boundaries. */
export function whyNotReviewed(
  workspace: Workspace,
  opened: Package,
  fingerprints: string[],
  boundaries: { id: string; packages?: { hash: string } }[],
): string | undefined {
  const signed = signedBy(workspace, opened, fingerprints);
  if ("reason" in signed) {
    return signed.reason;
  }
  const unsigned = boundaries.find(({ id }) => !signed.some((by) => by.boundaries.includes(id)));
  if (unsigned !== undefined) {
    return `The review does not cover the ${partName(unsigned.id)}.`;
  }
  const repackaged = boundaries.find(
    ({ id, packages }) => packages && !signed.some((by) => by.packages?.[id] === packages.hash),
  );
  return repackaged && `The review does not cover these packages of ${repackaged.id}.`;
}
