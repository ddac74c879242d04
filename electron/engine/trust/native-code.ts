import { NATIVE_CODE } from "../../../shared/extension.ts";
import type { Package } from "../formats/package.ts";
import { examine } from "../review/examine.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import type { Consent } from "./approve.ts";
import { type Answer, isApproved } from "./boundaries.ts";

/**
 * The boundaries that a consent approves. Trust in native code needs no hash of its own, because
 * it is part of a consent to one digest. That digest must have been checked against `opened`.
 */
export function consentedBoundaries(opened: Package, consent: Consent): Answer[] {
  const { boundaries, trustCode } = consent;
  const native = trustCode && examine(opened).boundaries.find(({ id }) => id === NATIVE_CODE);
  return native ? [...boundaries, { id: native.id, hash: native.hash }] : boundaries;
}

export function awaitsTrust(record: LedgerRecord | undefined, opened: Package): boolean {
  const native = examine(opened).boundaries.find(({ id }) => id === NATIVE_CODE);
  return native !== undefined && !isApproved(record, native);
}
