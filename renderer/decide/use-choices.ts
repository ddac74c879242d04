import { useState } from "react";
import { carriedOver } from "../../shared/carry-over.ts";
import type { Failure } from "../../shared/failure.ts";
import type { Boundary, Review } from "../../shared/review.ts";
import { NO_TICKS, type TickState, type Ticks, ticksOf } from "../review/use-ticks.ts";
import type { Item } from "./review-store.ts";

/** What the user has set for one review. */
interface Chosen {
  ticks?: TickState;
  newId?: string;
  replacesEdits?: boolean;
}

export interface Choice<Read> extends Omit<Chosen, "ticks">, Pick<Ticks, "ticked" | "controls"> {
  read: Read;
  choose: (change: Chosen) => void;
}

/** What stands between one review and the yes. */
export interface Standing {
  /** A few words for its row. Unless the user includes it, the others go ahead without it. */
  caution?: string;
  /** Why nothing that the user can do here would let it go ahead. */
  barred?: string;
  /** What the user has to settle, if it is to go ahead. */
  unsettled?: string;
}

export interface Entry<Read> extends Standing {
  index: number;
  name: string;
  isIncluded: boolean;
  /** One of these two is set. */
  choice?: Choice<Read>;
  error?: Failure;
}

export interface Choices<Read> {
  entries: Entry<Read>[];
  /** What the yes is for. */
  included: (Entry<Read> & { choice: Choice<Read> })[];
  include: (entries: Entry<Read>[], isIncluded: boolean) => void;
}

const UNREAD = "New since you read it";

function startingTicks(review: Review, more: Boundary[] = []): TickState {
  const policies = Object.fromEntries(
    carriedOver(review).map(({ boundary, terms }) => [boundary.hash, terms]),
  );
  return {
    ...NO_TICKS,
    ticked: new Set([...Object.keys(policies), ...more.map(({ hash }) => hash)]),
    policies,
  };
}

/** Not their places, which shift in a second reading where one can no longer be adopted. */
function identitiesOf(items: Item<unknown>[]): string[] {
  const seen = new Map<string, number>();
  return items.map(({ name }) => {
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return `${seen.get(name)}:${name}`;
  });
}

export function useChoices<Read extends { review: Review }>(
  items: Item<Read>[],
  standingOf: (choice: Choice<Read>, index: number) => Standing,
  /** What starts out ticked, besides what was approved before. */
  startOn?: (review: Review) => Boundary[],
): Choices<Read> {
  const [chosen, setChosen] = useState<ReadonlyMap<string, Chosen>>(new Map());
  // Leaving one out is about the extension, so it holds for other bytes too. Including it does not.
  const [wanted, setWanted] = useState<ReadonlyMap<string | undefined, string | false>>(new Map());

  const [firstDigests] = useState(
    () => new Set(items.flatMap(({ outcome }) => (outcome.ok ? outcome.value.review.digest : []))),
  );
  const identities = identitiesOf(items);

  const entries = items.map(({ name, outcome }, index): Entry<Read> => {
    if (!outcome.ok) {
      const { error } = outcome;
      // Nothing is wrong with a skill that its plugin brings along.
      const caution = error.code === "name-taken" ? error.message : undefined;
      return { index, name, isIncluded: false, error, caution };
    }
    const read = outcome.value;
    const { review } = read;
    // By digest too, so that a choice outlasts a second reading only if the bytes are the same.
    const key = `${identities[index]}:${review.digest}`;
    const { ticks = startingTicks(review, startOn?.(review)), ...rest } = chosen.get(key) ?? {};
    const choose = (change: Chosen): void =>
      setChosen((all) => new Map(all).set(key, { ...all.get(key), ...change }));
    const { ticked, controls } = ticksOf(review, ticks, (next) => choose({ ticks: next }));
    const choice = { ...rest, read, ticked, controls, choose };
    // Among several, a second reading would otherwise slip in bytes that were never on screen.
    const isUnread = !firstDigests.has(review.digest);
    const standing = { ...standingOf(choice, index), ...(isUnread && { caution: UNREAD }) };
    const said = wanted.get(identities[index]);
    const startsIn = items.length === 1 || standing.caution === undefined;
    const isWanted = said === review.digest || (said !== false && startsIn);
    const isIncluded = isWanted && standing.barred === undefined;
    return { ...standing, index, name: review.name, isIncluded, choice };
  });

  return {
    entries,
    included: entries.flatMap(({ choice, ...entry }) =>
      choice && entry.isIncluded ? [{ ...entry, choice }] : [],
    ),
    include(some, isIncluded): void {
      const next = new Map(wanted);
      for (const { index, choice } of some) {
        next.set(identities[index], isIncluded && (choice?.read.review.digest ?? ""));
      }
      setWanted(next);
    },
  };
}
