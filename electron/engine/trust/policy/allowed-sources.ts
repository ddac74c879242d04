import { Refusal } from "../../../../shared/failure.ts";
import { policyNames, type ServerAddress } from "../../../../shared/origin.ts";
import type { Origin } from "../../../../shared/review.ts";
import { compileGlob } from "./glob.ts";
import { readManagedPolicy } from "./managed.ts";

export function whyNotAmong(
  patterns: string[],
  origin: Origin | ServerAddress,
): string | undefined {
  const names = policyNames(origin);
  const isAllowed = patterns.some((pattern) => names.some(compileGlob(pattern)));
  return isAllowed ? undefined : `${names[0]} is not among them`;
}

/** An address may come from a clone's settings, and what could never be imported is not asked for. */
export function assertMayFetch(address: ServerAddress): void {
  const { allowedSources } = readManagedPolicy();
  const reason = allowedSources && whyNotAmong(allowedSources, address);
  if (reason !== undefined) {
    throw new Refusal(
      "policy-restricted",
      `Nothing was fetched: the managed policy limits sources, and ${reason}.`,
      "Take it from an allowed source, or ask whoever manages this machine.",
    );
  }
}
