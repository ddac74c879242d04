import { reviewAndApprove } from "../../../shared/common-hints.ts";
import type { Blocker } from "../../../shared/delivery.ts";
import type { Contribution } from "../../../shared/extension.ts";
import { partName } from "../../../shared/part-names.ts";
import type { Package } from "../formats/package.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { boundaryOf } from "./awaited.ts";
import { blocksUnstarted } from "./hook-terms.ts";

export function wasRevoked(record: LedgerRecord | undefined, boundary: string): boolean {
  return record?.ended?.some(({ id, by }) => id === boundary && by === "revoke") ?? false;
}

/** What a guard does while its new version waits for approval. Undefined for any other boundary. */
export function meanwhile(
  { earlier, record }: { earlier?: Map<string, unknown>; record: LedgerRecord },
  boundary: string,
): string | undefined {
  if (earlier?.has(boundary)) {
    return "The guard that you approved earlier runs in its place, until you approve or revoke it.";
  }
  return record.boundaries.some(({ id, hook }) => id === boundary && hook && blocksUnstarted(hook))
    ? "Its calls are blocked until you approve or revoke it."
    : undefined;
}

export function requiredOf({ extension }: Package): Contribution[] {
  const required = new Set<string | undefined>(
    extension.boundaries
      .filter(({ requirement }) => requirement === "required")
      .map(({ id }) => id),
  );
  return extension.contributions.filter((each) => required.has(boundaryOf(each)));
}

/** What its author requires comes whole or not at all: a skill may count on the guard beside it. */
export function unapprovedBlocker(
  opened: Package,
  record: LedgerRecord,
  awaited: Map<Contribution, string>,
): Blocker | undefined {
  const lacking = [...new Set(requiredOf(opened).flatMap((each) => awaited.get(each) ?? []))];
  const revoked = lacking.find((id) => wasRevoked(record, id));
  const first = revoked ?? lacking[0];
  if (first === undefined) {
    return undefined;
  }
  const names = lacking.map((id) => `the ${partName(id)}`);
  const hint = reviewAndApprove(record, first);
  return revoked === undefined
    ? { state: "blocked", reason: `It requires the approval of ${names.join(", ")}.`, hint }
    : {
        state: "revoked",
        reason: `It requires the ${partName(revoked)}, whose approval was revoked.`,
        hint,
      };
}
