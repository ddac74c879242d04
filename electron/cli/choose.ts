import type { Candidate } from "../../shared/discovery.ts";
import { Refusal } from "../../shared/failure.ts";
import { count } from "../../shared/wording.ts";
import type { Context } from "../engine/api/decide.ts";
import { type Listing, type Offer, reviewOffers } from "../engine/api/offers.ts";
import type { OpenReview } from "../engine/api/review.ts";
import { declined, readAnswer } from "./ask.ts";
import { columns, section, shortened } from "./output/layout.ts";
import { print, type Span, styled } from "./output/terminal.ts";

const RANGE = /^(\d+)(?:-(\d+))?$/;

/** The places, from 0, that `all` or `1 3 5-8` names. Undefined for anything else. */
export function placesIn(typed: string, total: number): number[] | undefined {
  const places = new Set<number>();
  for (const word of /^all$/i.test(typed) ? [`1-${total}`] : typed.split(/[\s,]+/)) {
    const [, from, to = from] = RANGE.exec(word) ?? [];
    const [first, last] = [Number(from), Number(to)];
    if (!(first >= 1 && first <= last && last <= total)) {
      return undefined;
    }
    for (let number = first; number <= last; number++) {
      places.add(number - 1);
    }
  }
  return [...places];
}

function labelOf({ name, path }: Candidate): string {
  return shortened(name ?? path, 40);
}

function cellsOf(candidate: Candidate, index: number): Span[] {
  const { kind, description = "", source, error } = candidate;
  const remark = error ? styled("red", shortened(error.message, 60)) : shortened(description, 60);
  return [
    `${index + 1}`,
    labelOf(candidate),
    styled("dim", source ? `${kind}, elsewhere` : kind),
    remark,
  ];
}

async function askPlaces(candidates: Candidate[]): Promise<number[]> {
  const total = candidates.length;
  print([`It holds ${count(total, "package")}.`, "", ...columns(candidates.map(cellsOf))]);
  for (;;) {
    const typed = await readAnswer("Which ones?", '[numbers, as 1 3 5-8, or "all"]');
    if (!typed) {
      throw declined({});
    }
    const places = placesIn(typed, total);
    if (places !== undefined) {
      return places;
    }
    print([`Type numbers from 1 to ${total}, or nothing to stop.`]);
  }
}

/** Lets a person choose from a source, and reads what was chosen. What cannot come in is named. */
export async function chooseFrom(
  context: Context,
  { candidates, offers }: Listing,
  mayReplace: boolean = false,
): Promise<OpenReview[]> {
  const places = await askPlaces(candidates);
  const outcomes = await reviewOffers(
    context,
    places.map((place) => offers[place] as Offer),
  );
  const reviews: OpenReview[] = [];
  const leftOut: Span[][] = [];
  for (const [index, outcome] of outcomes.entries()) {
    const label = labelOf(candidates[places[index] as number] as Candidate);
    if (!outcome.ok) {
      leftOut.push([label, outcome.error.message]);
    } else if (outcome.value.nameTaken && !mayReplace) {
      leftOut.push([label, "One that is installed, or chosen before it, has its id."]);
    } else {
      reviews.push(outcome.value.shown);
    }
  }
  print([...section("Left out", columns(leftOut)), ""]);
  if (reviews.length === 0) {
    const hint = "Each is listed above, with its reason.";
    throw new Refusal("not-found", "None of the chosen packages can be taken.", hint);
  }
  return reviews;
}
