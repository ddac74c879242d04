import type { ReactNode } from "react";
import { isInstructionPack } from "../../shared/closure.ts";
import type { Review } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import { shortHash } from "../ui/figures.ts";

interface DigestSummaryProps {
  label: string;
  review: Review;
  tickedCount: number;
}

/** What the button beside it approves. */
export function DigestSummary({ label, review, tickedCount }: DigestSummaryProps): ReactNode {
  const pending = review.boundaries.filter(
    ({ id, approved }) => !approved && !isInstructionPack(review, id),
  ).length;
  return (
    <>
      {label} <code>{shortHash(review.digest)}</code>
      {pending > 0 && (
        <span className="faint">
          <br />
          {tickedCount} of {count(pending, "boundary", "boundaries")} ticked
        </span>
      )}
    </>
  );
}
