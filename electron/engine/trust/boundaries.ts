import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Package } from "../formats/package.ts";
import { sameHash } from "./accept.ts";
import type { LedgerRecord } from "./ledger-schema.ts";
import type { Transaction } from "./transaction.ts";

export interface BoundaryPin {
  id: string;
  hash: string;
}

/** Loaded late: finding active content scans every file, and most approvals involve no boundary. */
async function currentBoundaries(opened: Package): Promise<BoundaryPin[]> {
  const { examine } = await import("../review/examine.ts");
  return examine(opened).boundaries;
}

export function isApproved(record: LedgerRecord | undefined, { id, hash }: BoundaryPin): boolean {
  return record?.boundaries.some((each) => each.id === id && each.hash === hash) ?? false;
}

/** An unchanged boundary is not asked again. Any other loses its approval. */
export async function dropStaleBoundaries(record: LedgerRecord, opened: Package): Promise<void> {
  if (record.boundaries.length > 0) {
    const current = await currentBoundaries(opened);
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

export async function approveBoundaries(
  transaction: Transaction,
  record: LedgerRecord,
  opened: Package,
  pins: BoundaryPin[],
): Promise<void> {
  const extension = refKey(record);
  const current = pins.length > 0 ? await currentBoundaries(opened) : [];
  for (const pin of pins) {
    const { id, hash } = requireBoundary(current, extension, pin.id);
    if (!sameHash(pin.hash, hash)) {
      throw new Refusal(
        "boundary-mismatch",
        `${id} of ${record.id} does not have the hash that you accepted.`,
        `Review ${record.id} again, and accept the hash that the review shows.`,
      ).about({ extension, boundary: id });
    }
    const others = record.boundaries.filter((each) => each.id !== id);
    record.boundaries = [...others, { id, hash, approvedAt: new Date().toISOString() }];
    const detail = { extension, digest: opened.snapshot.digest, boundary: id, hash };
    transaction.journal.push({ kind: "boundary-approved", detail });
  }
}
