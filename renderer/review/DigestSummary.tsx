import type { ReactNode } from "react";
import { isInstructionPack } from "../../shared/requirements.ts";
import type { Review } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import { shortHash } from "../ui/short-hash.ts";

interface DigestSummaryProps {
  label: string;
  review: Review;
  tickedCount: number;
}

function boundarySummary(pending: number, tickedCount: number): string {
  const unticked = pending - tickedCount;
  return unticked === 0
    ? `With ${count(tickedCount, "boundary", "boundaries")}`
    : `${count(unticked, "boundary stays", "boundaries stay")} off`;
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
          {boundarySummary(pending, tickedCount)}
        </span>
      )}
    </>
  );
}
