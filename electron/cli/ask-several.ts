import { count } from "../../shared/wording.ts";
import type { Consent } from "../engine/api/decide.ts";
import type { OpenReview } from "../engine/api/review.ts";
import { declined, readAnswer, requireYes } from "./ask.ts";
import { HOW_TO_READ, requestedLines } from "./ask-reading.ts";
import {
  askConsent,
  type ConsentOptions,
  type MoreLines,
  offerConsent,
  reviewText,
} from "./consent.ts";
import { columns, section } from "./output/layout.ts";
import { print, styled } from "./output/terminal.ts";

/** What a person can change about one review, and what that then comes to. */
interface Step<Answer> {
  take(typed: string): boolean;
  answer(): Answer;
  /** What a yes would do for this one, beyond the plain verb. */
  effects(): string[];
}

type Reviews = Iterable<OpenReview> | AsyncIterable<OpenReview>;

const HOW_TO_GO_ON = '[Enter: keep it, "skip": leave it out, "rest": keep it and show the rest]';

async function pause(shown: OpenReview, step: Step<unknown>): Promise<"keep" | "skip" | "rest"> {
  for (;;) {
    const typed = await readAnswer(`Go on from ${shown.review.id}?`, HOW_TO_GO_ON);
    if (typed === undefined) {
      throw declined({});
    }
    if (/^(y|yes)?$/i.test(typed)) {
      return "keep";
    }
    if (/^(n|no|skip)$/i.test(typed)) {
      return "skip";
    }
    if (/^rest$/i.test(typed)) {
      return "rest";
    }
    if (!step.take(typed)) {
      print(requestedLines(shown, typed));
    }
  }
}

/**
 * Shows the reviews in a row, and then asks once. Moving on approves nothing. Gives an answer for
 * each review, and undefined for one that was left out.
 */
async function askInARow<Answer>(
  reviews: Reviews,
  total: number,
  show: (shown: OpenReview) => Step<Answer>,
  question: (amount: string) => string,
): Promise<(Answer | undefined)[]> {
  const answers: (Answer | undefined)[] = [];
  const kept: [id: string, effects: string][] = [];
  const skipped: string[] = [];
  let pauses = true;
  print([HOW_TO_READ]);
  for await (const shown of reviews) {
    print(["", styled("bold", `Review ${answers.length + 1} of ${total}`), ""]);
    const step = show(shown);
    const choice: string = pauses ? await pause(shown, step) : "rest";
    pauses = choice !== "rest";
    answers.push(choice === "skip" ? undefined : step.answer());
    const { id, findings } = shown.review;
    const high = findings.filter(({ severity }) => severity === "high").length;
    const concerns = high > 0 ? [count(high, "high finding")] : [];
    if (choice === "skip") {
      skipped.push(id);
    } else {
      kept.push([id, [...concerns, ...step.effects()].join(", ")]);
    }
  }
  if (kept.length === 0) {
    throw declined({});
  }
  const rows = kept.map(([id, effects]) => [id, styled("yellow", effects)]);
  print([
    ...section("Chosen", columns(rows)),
    ...section("Left out", skipped.length > 0 ? [skipped.join(", ")] : []),
  ]);
  await requireYes(question(count(kept.length, "extension")));
  return answers;
}

/** One yes for `total` reviews. Gives the consent to each, or undefined for one that was left out. */
export async function askConsents(
  reviews: Reviews,
  total: number,
  options: ConsentOptions,
  verb: "Enable" | "Update" | "Adopt" = "Enable",
  more?: (shown: OpenReview) => MoreLines,
): Promise<(Consent | undefined)[]> {
  function show(shown: OpenReview): Step<Consent> {
    const { take, consent, effects } = offerConsent(shown, options, more?.(shown));
    const edits = shown.review.localEdits ? ["moving your edited copy to the trash"] : [];
    return { take, answer: consent, effects: () => [...effects(), ...edits] };
  }
  if (total === 1 && verb !== "Update") {
    for await (const shown of reviews) {
      return [await askConsent(shown, options, verb, more?.(shown))];
    }
  }
  return askInARow(reviews, total, show, (amount) => `${verb} ${amount} with exactly these bytes?`);
}

/** An import approves nothing, so there is nothing to tick. Gives the digest of each that is kept. */
export function askToImport(
  reviews: OpenReview[],
  options: ConsentOptions,
): Promise<(string | undefined)[]> {
  function show(shown: OpenReview): Step<string> {
    print(reviewText(shown, options));
    return { take: () => false, answer: () => shown.review.digest, effects: () => [] };
  }
  return askInARow(reviews, reviews.length, show, (amount) => `Import ${amount}, disabled?`);
}
