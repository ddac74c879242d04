import { count } from "../../shared/wording.ts";
import type { Consent } from "../engine/api/decide.ts";
import type { OpenReview } from "../engine/api/review.ts";
import { declined, isYes, prompt, readAnswer } from "./ask.ts";
import { HOW_TO_READ, requestedLines } from "./ask-reading.ts";
import {
  askConsent,
  type ConsentOptions,
  type MoreLines,
  offerConsent,
  reviewText,
} from "./consent.ts";
import { columns, section } from "./output/layout.ts";
import { type Line, print, styled } from "./output/terminal.ts";

/** What a person can change about one review, and what that then comes to. */
interface Step<Answer> {
  take(typed: string): boolean;
  answer(): Answer;
  /** What a yes would do for this one, beyond the plain verb. */
  effects(): string[];
}

interface Seen<Answer> {
  shown: OpenReview;
  step: Step<Answer>;
  isKept: boolean;
}

type Reviews = Iterable<OpenReview> | AsyncIterable<OpenReview>;

const HOW_TO_GO_ON = '[Enter: keep it, "skip": leave it out, "rest": keep it and show the rest]';
const HOW_TO_GO_BACK = "Type a name to go back to that one.";
const HOW_TO_TICK_ALL = '"all" or "none" ticks or unticks the parts of them all.';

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
  const row: Seen<Answer>[] = [];
  let pauses = true;
  print([HOW_TO_READ]);
  for await (const shown of reviews) {
    print(["", styled("bold", `Review ${row.length + 1} of ${total}`), ""]);
    const step = show(shown);
    const choice: string = pauses ? await pause(shown, step) : "rest";
    pauses = choice !== "rest";
    row.push({ shown, step, isKept: choice !== "skip" });
  }
  for (;;) {
    const kept = row.filter(({ isKept }) => isKept);
    if (kept.length === 0) {
      throw declined({});
    }
    print(chosenLines(row));
    const typed = await prompt(question(count(kept.length, "extension")));
    if (isYes(typed)) {
      return row.map(({ step, isKept }) => (isKept ? step.answer() : undefined));
    }
    if (/^(n|no)?$/i.test(typed)) {
      throw declined({});
    }
    await reconsider(row, typed);
  }
}

function chosenLines(row: Seen<unknown>[]): Line[] {
  const kept = row.filter(({ isKept }) => isKept);
  const skipped = row.filter(({ isKept }) => !isKept).map(({ shown }) => shown.review.id);
  const rows = kept.map(({ shown: { review }, step }) => {
    const high = review.findings.filter(({ severity }) => severity === "high").length;
    const concerns = high > 0 ? [count(high, "high finding")] : [];
    return [review.id, styled("yellow", [...concerns, ...step.effects()].join(", "))];
  });
  const hasParts = kept.some(({ step }) => step.effects().length > 0);
  return [
    ...section("Chosen", columns(rows)),
    ...section("Left out", skipped.length > 0 ? [skipped.join(", ")] : []),
    "",
    hasParts ? `${HOW_TO_GO_BACK} ${HOW_TO_TICK_ALL}` : HOW_TO_GO_BACK,
  ];
}

/** For what is typed at the last question, so that a slip does not throw all the reading away. */
async function reconsider(row: Seen<unknown>[], typed: string): Promise<void> {
  const named = row.filter(({ shown }) => shown.review.id === typed);
  for (const seen of named) {
    seen.isKept = (await pause(seen.shown, seen.step)) !== "skip";
  }
  if (named.length === 0 && /^(all|none)$/i.test(typed)) {
    for (const { step } of row.filter(({ isKept }) => isKept)) {
      step.take(typed);
    }
  }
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
