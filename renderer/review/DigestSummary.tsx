import type { ReactNode } from "react";
import { isInstructionPack } from "../../shared/requirements.ts";
import type { Boundary, Review } from "../../shared/review.ts";
import { shortHash } from "../ui/short-hash.ts";
import { tallyParts } from "./tally-parts.ts";

interface DigestSummaryProps {
  label: string;
  review: Review;
  ticked: Boundary[];
}

/** What the button beside it approves. */
export function DigestSummary({ label, review, ticked }: DigestSummaryProps): ReactNode {
  const on = new Set(ticked.map(({ id }) => id));
  const off = review.boundaries.filter(
    ({ id, approved }) => !approved && !on.has(id) && !isInstructionPack(review, id),
  );
  return (
    <>
      {label} <code>{shortHash(review.digest)}</code>
      {off.length + ticked.length > 0 && (
        <span className="faint">
          <br />
          {off.length > 0
            ? `Stays off unless ticked: ${tallyParts(off)}`
            : `With ${tallyParts(ticked)}`}
        </span>
      )}
    </>
  );
}
