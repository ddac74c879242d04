import { type HookPolicy, withChoice } from "./hook-policy.ts";
import { partTitle } from "./part-names.ts";
import { isInstructionPack } from "./requirements.ts";
import type { Boundary, EarlierApproval, Review } from "./review.ts";

/** A boundary that was approved before, and that one yes to the new version can keep on. */
export interface Carried {
  boundary: Boundary;
  /** Those that it was approved on, as far as it can still have them. */
  terms: HookPolicy;
  /** Its declaration or its packages differ, and not only the files around it. */
  isChanged: boolean;
}

const MEANWHILE: Record<NonNullable<EarlierApproval["meanwhile"]>, string> = {
  runs: "in this version; the one that you approved earlier still runs",
  blocks: "so the calls that it guards are blocked",
};

function earlierApprovals({ changes }: Review): Map<string, EarlierApproval> {
  return new Map(changes?.approvedBefore.map((each) => [each.id, each]));
}

/** A risk takes a reason of its own, and a server that can no longer be sealed a yes of its own. */
function canCarry({ approved, risks, sealing }: Boundary, { sealed }: EarlierApproval): boolean {
  const losesSeal = sealed && sealing?.state === "unsealable";
  return !approved && risks === undefined && sealing?.state !== "unavailable" && !losesSeal;
}

export function hasOtherPackages({ sealing }: Boundary): boolean {
  return sealing?.state === "sealed" && (sealing.changes ?? []).length > 0;
}

/** What starts out ticked. It is only an offer: the answer still names each new hash. */
export function carriedOver(review: Review): Carried[] {
  const earlier = earlierApprovals(review);
  const changed = new Set(review.changes?.newBoundaries.map(({ id }) => id));
  return review.boundaries.flatMap((boundary) => {
    const { id } = boundary;
    const approval = earlier.get(id);
    if (approval === undefined || !canCarry(boundary, approval) || isInstructionPack(review, id)) {
      return [];
    }
    const isChanged = changed.has(id) || hasOtherPackages(boundary);
    return [{ boundary, terms: withChoice(boundary, approval.terms), isChanged }];
  });
}

/** Names what is off after a yes to the package and to these boundaries. What was on is first. */
export function staysOff(review: Review, answered: { id: string }[]): string[] {
  const earlier = earlierApprovals(review);
  const on = new Set(answered.map(({ id }) => id));
  return review.boundaries
    .filter(({ id, approved }) => !approved && !on.has(id))
    .toSorted((a, b) => Number(earlier.has(b.id)) - Number(earlier.has(a.id)))
    .map(({ id }) => {
      const name = partTitle(id);
      const meanwhile = earlier.get(id)?.meanwhile;
      return meanwhile === undefined ? name : `${name} (${MEANWHILE[meanwhile]})`;
    });
}

/** Those among what stays off that go on having an effect. */
export function stillInForce(review: Review, answered: { id: string }[]): string[] {
  const earlier = earlierApprovals(review);
  const idle = review.boundaries.filter(({ id }) => earlier.get(id)?.meanwhile === undefined);
  return staysOff(review, [...answered, ...idle]);
}
