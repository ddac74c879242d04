import { namedParts } from "../../shared/part-names.ts";
import type { Review } from "../../shared/review.ts";
import { lacksReason } from "../review/use-ticks.ts";
import type { Choice, Standing } from "./use-choices.ts";

/** What holds whatever the review is for. `verb` is such as "imported". Main checks the same again. */
export function commonStanding(
  { read, ticked }: Choice<{ review: Review }>,
  verb: string,
): Standing {
  if (read.review.signature.status === "invalid") {
    const barred = `It cannot be ${verb} with an invalid signature.`;
    return { caution: "Invalid signature", barred };
  }
  const id = ticked.find(lacksReason)?.id;
  const risky = id && namedParts(read.review).find(({ boundary }) => boundary.id === id);
  return risky ? { unsettled: `Say why you accept the risk of the ${risky.name}.` } : {};
}
