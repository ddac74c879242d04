import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import { partName } from "../../../../shared/part-names.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { readCache, writeCache } from "../../sources/cache.ts";
import type { LedgerRecord } from "../../state/ledger-schema.ts";
import { type Answer, isApproved } from "../../trust/boundaries.ts";
import { takesPackages } from "../../trust/packages.ts";

const NO_TREE = "none";

function keyOf(ownHash: string): string {
  return `npm/outcomes/${ownHash}`;
}

/** Remembers what the last review found. A server with no tree is approved by its own hash. */
export function noteOutcome(ownHash: string, hasTree: boolean): void {
  writeCache(keyOf(ownHash), hasTree ? "tree" : NO_TREE);
}

/** Whether a yes to a boundary's own hash would let packages run that nobody was shown. */
export function hidesPackages(
  record: LedgerRecord | undefined,
  opened: Package,
  own: Answer,
): boolean {
  return (
    takesPackages(opened, own.id) &&
    !isApproved(record, own) &&
    readCache(keyOf(own.hash))?.toString() !== NO_TREE
  );
}

export function unseenPackages({ extension }: Package, id: string): Refusal {
  return new Refusal(
    "boundary-mismatch",
    `That hash does not cover the packages that the ${partName(id)} of ${extension.id} runs.`,
    suggest("Review them, and accept the hash that the review shows.", "review", extension),
  ).about({ extension: refKey(extension), boundary: id });
}
