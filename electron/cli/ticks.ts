import { accessSummary } from "../../shared/access.ts";
import { type Carried, carriedOver } from "../../shared/carry-over.ts";
import { policyNames } from "../../shared/hook-policy.ts";
import { namedParts, partName } from "../../shared/part-names.ts";
import type { Boundary } from "../../shared/review.ts";
import { boundaryNeededBy, type OpenReview } from "../engine/api/review.ts";
import { columns, section } from "./output/layout.ts";
import { type Line, styled } from "./output/terminal.ts";

/** A part that the one question can approve along with the bytes. */
export interface Tick {
  boundary: Boundary;
  name: string;
  isOn: boolean;
  carried?: Carried;
  /** The id of a part that is not approved, and without which this one cannot be. */
  needs?: string;
}

const HOW_TO_TICK = 'Type a number to tick or untick that part, or "all" or "none".';
const NUMBERS = /^\d+(?:[\s,]+\d+)*$/;

function lacksItsNeed({ needs }: Tick, ticks: Tick[]): boolean {
  return needs !== undefined && !ticks.some((each) => each.boundary.id === needs && each.isOn);
}

function settled(ticks: Tick[]): Tick[] {
  return ticks.map((tick) => ({ ...tick, isOn: tick.isOn && !lacksItsNeed(tick, ticks) }));
}

/** Only `startOn` and what was approved before start out ticked, so a hasty yes switches on nothing new. */
export function firstTicks(shown: OpenReview, offered: Boundary[], startOn: string[]): Tick[] {
  const { review } = shown;
  const names = new Map(namedParts(review).map(({ boundary, name }) => [boundary.id, name]));
  const earlier = new Map(carriedOver(review).map((each) => [each.boundary.id, each]));
  const approved = new Set(review.boundaries.filter((each) => each.approved).map(({ id }) => id));
  const ticks = offered.map((boundary) => {
    const { id } = boundary;
    const carried = earlier.get(id);
    const needs = boundaryNeededBy(shown, id);
    return {
      boundary,
      name: names.get(id) ?? partName(id),
      isOn: carried !== undefined || startOn.includes(id),
      carried,
      needs: needs === undefined || approved.has(needs) ? undefined : needs,
    };
  });
  return settled(ticks);
}

/** The ticks after what was typed. Undefined when that is not about them. */
export function ticksAfter(ticks: Tick[], typed: string): Tick[] | undefined {
  const word = typed.toLowerCase();
  if (ticks.length > 0 && (word === "all" || word === "none")) {
    return settled(ticks.map((tick) => ({ ...tick, isOn: word === "all" })));
  }
  const numbers = new Set(NUMBERS.test(word) ? word.split(/[\s,]+/).map(Number) : []);
  if (numbers.size === 0 || [...numbers].some((number) => ticks[number - 1] === undefined)) {
    return undefined;
  }
  return settled(
    ticks.map((tick, index) => (numbers.has(index + 1) ? { ...tick, isOn: !tick.isOn } : tick)),
  );
}

function factsOf({ boundary: { confinement, leftToAgent }, carried, needs }: Tick): string[] {
  const earlier = carried?.isChanged ? "changed since you approved it" : "approved before";
  return [
    ...(carried ? [earlier, ...policyNames(carried.terms)] : []),
    ...(confinement ? [accessSummary(confinement.access)] : []),
    ...(confinement?.access.confined && confinement.access.network ? ["with the network"] : []),
    ...(leftToAgent ? ["run by your agent, unconfined"] : []),
    ...(needs === undefined ? [] : [`needs the ${partName(needs)}`]),
  ];
}

export function tickLines(ticks: Tick[]): Line[] {
  const width = String(ticks.length).length;
  const rows = ticks.map((tick, index) => {
    const { boundary, carried, isOn, name } = tick;
    const isWarning =
      carried?.isChanged || boundary.leftToAgent || boundary.confinement?.access.confined === false;
    return [
      `${String(index + 1).padStart(width)} [${isOn ? "x" : " "}] The ${name}`,
      styled(isWarning ? "yellow" : "dim", factsOf(tick).join(", ")),
    ];
  });
  return section(`Only ticked parts are switched on. ${HOW_TO_TICK}`, columns(rows));
}
