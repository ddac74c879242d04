import type { ExtensionRef } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Package } from "../formats/package.ts";
import { examine } from "../review/examine.ts";
import { sameHash } from "./accept.ts";
import type { LedgerRecord } from "./ledger-schema.ts";
import type { Transaction } from "./transaction.ts";

export interface BoundaryPin {
  id: string;
  hash: string;
}

export function isApproved(record: LedgerRecord | undefined, { id, hash }: BoundaryPin): boolean {
  return record?.boundaries.some((each) => each.id === id && each.hash === hash) ?? false;
}

/** An unchanged boundary is not asked again. Any other loses its approval. */
export function dropStaleBoundaries(record: LedgerRecord, opened: Package): void {
  if (record.boundaries.length > 0) {
    const current = examine(opened).boundaries;
    const hashes = new Map(current.map(({ id, hash }) => [id, hash]));
    record.boundaries = record.boundaries.filter(({ id, hash }) => hashes.get(id) === hash);
  }
}

export function requireBoundary<Found extends BoundaryPin>(
  boundaries: Found[],
  extension: string,
  id: string,
): Found {
  const boundary = boundaries.find((each) => each.id === id);
  if (boundary === undefined) {
    const hint = `\`plugseal review ${extension}\` lists its boundaries.`;
    throw new Refusal("not-found", `${extension} has no boundary named ${id}.`, hint);
  }
  return boundary;
}

/** The boundary that a pin names, provided that it still has the pinned hash. */
export function pinnedBoundary<Found extends BoundaryPin>(
  boundaries: Found[],
  ref: ExtensionRef,
  pin: BoundaryPin,
): Found {
  const boundary = requireBoundary(boundaries, refKey(ref), pin.id);
  if (!sameHash(pin.hash, boundary.hash)) {
    throw new Refusal(
      "boundary-mismatch",
      `${pin.id} of ${ref.id} does not have the hash that you accepted.`,
      `Review ${ref.id} again, and accept the hash that the review shows.`,
    ).about({ extension: refKey(ref), boundary: pin.id });
  }
  return boundary;
}

export function approveBoundaries(
  transaction: Transaction,
  record: LedgerRecord,
  opened: Package,
  pins: BoundaryPin[],
): void {
  const extension = refKey(record);
  const current = pins.length > 0 ? examine(opened).boundaries : [];
  for (const pin of pins) {
    const { id, hash } = pinnedBoundary(current, record, pin);
    const others = record.boundaries.filter((each) => each.id !== id);
    record.boundaries = [...others, { id, hash, approvedAt: new Date().toISOString() }];
    const detail = { extension, digest: opened.snapshot.digest, boundary: id, hash };
    transaction.journal.push({ kind: "boundary-approved", detail });
  }
}
