import { partName, partTitle } from "../../../shared/part-names.ts";
import type {
  ReviewedExtension,
  ReviewedSet,
  Reviewer,
  SignedReview,
} from "../../../shared/team.ts";
import { count } from "../../../shared/wording.ts";
import { refKey } from "../../../shared/workspace.ts";
import { columns, indented, section } from "./layout.ts";
import { boundaryLines } from "./review-text.ts";
import { type Line, type Span, styled } from "./terminal.ts";

function trustSpan(trusted: boolean): Span {
  return trusted ? styled("green", "key trusted") : styled("yellow", "key not trusted");
}

function claimSpan(name: string | undefined): Span {
  return styled("dim", name === undefined ? "" : `  claims to be ${JSON.stringify(name)}`);
}

export function reviewerLine({ fingerprint, name, trustedAt }: Reviewer): Line {
  return [fingerprint, "  ", trustSpan(trustedAt !== undefined), claimSpan(name)];
}

function recordLines(review: SignedReview): Line[] {
  const { status, file, fingerprint, name, trusted, boundaries, reason, expiresAt } = review;
  const until = expiresAt === undefined ? "" : `, until ${expiresAt}`;
  const signer: Line =
    fingerprint === undefined ? file : [fingerprint, "  ", trustSpan(trusted), claimSpan(name)];
  const parts = boundaries.map((id) => `the ${partName(id)}`).join(", ");
  const verdict =
    status === "valid"
      ? `Covers these bytes and ${parts || "no hook, server or other part"}${until}.`
      : styled("red", `This record is ${status}, and counts for nothing. ${reason}`);
  return [signer, ...indented([verdict])];
}

export function signedReviewLines(reviews: SignedReview[] = []): Line[] {
  return section("Signed reviews", reviews.flatMap(recordLines));
}

function memberLines(member: ReviewedExtension): Line[] {
  const { digest, boundaries, withdrawn, publisher, upToDate } = member;
  const signer: Line[] = publisher
    ? [[styled("dim", "publisher "), publisher.fingerprint, "  ", trustSpan(publisher.trusted)]]
    : [];
  return [
    [styled("bold", refKey(member)), styled("dim", upToDate ? "  already enabled" : "")],
    ...indented([
      [styled("dim", "digest "), digest],
      ...signer,
      ...boundaryLines(boundaries),
      ...withdrawn.map((id) =>
        styled("yellow", `${partTitle(id)} is not signed, and loses its approval.`),
      ),
    ]),
  ];
}

export function reviewedSetLines({ reviewer, hash, extensions, excluded }: ReviewedSet): Line[] {
  const reasons = excluded.map((each) => [refKey(each), each.reason]);
  return [
    reviewerLine(reviewer),
    ...section(`Signed: ${count(extensions.length, "extension")}`, extensions.flatMap(memberLines)),
    ...section("Not in the set", columns(reasons)),
    "",
    [styled("dim", "Hash of the set  "), styled("bold", hash)],
  ];
}
