import type { LedgerRecord } from "../state/ledger-schema.ts";

/** What a rollback goes back to, once an update has replaced the files or packages of a record. */
export function asPrevious({
  approval,
  origin,
  boundaries,
}: LedgerRecord): LedgerRecord["previous"] {
  const seals = boundaries.flatMap(({ id, packages }) => (packages ? [[id, packages]] : []));
  const packages = seals.length > 0 ? Object.fromEntries(seals) : undefined;
  return approval && { approval, origin, packages };
}
