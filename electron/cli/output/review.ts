import { quoteWord } from "../../../shared/command-line.ts";
import type { Review } from "../../../shared/review.ts";
import { summarize } from "../../../shared/review-summary.ts";
import { byteSize } from "../../../shared/wording.ts";
import { type OpenReview, reviewedDiff, reviewedFile } from "../../engine/api/review.ts";
import { changeLines, localEditLines } from "./changes-text.ts";
import { quoted, section } from "./layout.ts";
import { localToolLines } from "./local-tool-text.ts";
import { programLines } from "./program-text.ts";
import { answerLines } from "./review-summary.ts";
import {
  abilityLines,
  boundaryLines,
  contributionLines,
  endedGuardLines,
  fileLines,
  findingLines,
  headingLines,
  identityLines,
  keyChangeLines,
} from "./review-text.ts";
import { signedReviewLines } from "./team-text.ts";
import type { Line } from "./terminal.ts";

export function contentLines(shown: OpenReview, path: string): Line[] {
  const content = reviewedFile(shown, path);
  return content.type === "text"
    ? quoted(content.text)
    : [`A binary file of ${byteSize(content.size)}, which cannot be shown.`];
}

function riskLines(review: Review): Line[] {
  return [
    ...abilityLines(review),
    ...section("Approved separately", boundaryLines(review.boundaries)),
    ...section("Findings", findingLines(review.findings)),
    ...keyChangeLines(review),
  ];
}

export function summaryLines(review: Review): Line[] {
  return [
    ...headingLines(review),
    ...riskLines(review),
    ...contributionLines(review),
    ...programLines(review),
    ...localToolLines(review),
    ...signedReviewLines(review.reviews),
    ...identityLines(review),
  ];
}

/** For what was read before, the diff takes the place of the manifest. */
function leadingLines(shown: OpenReview): Line[] {
  const { changes, localEdits, manifestPath } = shown.review;
  if (changes === undefined) {
    return section(manifestPath, contentLines(shown, manifestPath));
  }
  return [
    ...endedGuardLines(shown.review.endedGuards),
    ...changeLines(shown.review, changes, (path) => reviewedDiff(shown, path)),
    ...(localEdits
      ? localEditLines(localEdits, (path) => reviewedDiff(shown, path, "installed"))
      : []),
    "",
    `To read a whole file, give review, update or rollback --file ${quoteWord(manifestPath)} or another path.`,
  ];
}

/** What a review shows unless it is asked for everything. Changes are never folded away. */
export function briefLines(shown: OpenReview): Line[] {
  const { review } = shown;
  if (review.changes !== undefined) {
    return [...headingLines(review), ...leadingLines(shown), ...answerLines(review)];
  }
  const own = review.kind === "skill" ? reviewedFile(shown, review.manifestPath) : undefined;
  const skillText = own?.type === "text" ? own.text : undefined;
  return [...headingLines(review), ...answerLines(review, skillText)];
}

/** A terminal shows the end of long output, so the risks and the digest come last. */
export function reviewLines(shown: OpenReview): Line[] {
  const { review } = shown;
  return [
    ...headingLines(review),
    ...leadingLines(shown),
    ...fileLines(review),
    ...contributionLines(review),
    ...programLines(review),
    ...localToolLines(review),
    ...riskLines(review),
    ...section("Hosts in the files that are used", summarize(review).odd.hosts),
    ...signedReviewLines(review.reviews),
    ...identityLines(review),
  ];
}

/**
 * Scripts depend on these fields, so the window's own conveniences stay out. Those written for a
 * format's own tools find its summary at the top level.
 */
export function reviewJson({ formatLabel: _, ...fields }: Review): object {
  return { ...fields.surface?.summary, ...fields };
}
