import { Refusal } from "../../../shared/failure.ts";
import type { Boundary, KeyChange } from "../../../shared/review.ts";
import { type Installed, refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Package } from "../formats/package.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { assertSwitchedOn } from "../state/codework-settings/slots.ts";
import { readLedger } from "../state/ledger.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { openInstalled } from "../state/workspace/installed.ts";
import { Occupancy } from "../state/workspace/occupancy.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { type Consent, checkConsent, recordApproval } from "../trust/approve.ts";
import { type Answer, approveBoundaries, noteEnding } from "../trust/boundaries.ts";
import { SlotIndex } from "../trust/find.ts";
import { keyChangeOf } from "../trust/key-change.ts";
import { inspectSlot, rowOf } from "../trust/list.ts";
import { consentedBoundaries, NATIVE_CODE } from "../trust/native-code.ts";
import { assertMayApprove } from "../trust/policy/admission.ts";
import { selectionOf } from "../trust/requirements/selection.ts";
import { boundariesOf } from "../trust/review.ts";
import { placePackage } from "./import.ts";
import { transact } from "./transact.ts";

export interface EnableRequest extends Consent {
  /** `<id>`, `skill:<id>` or `plugin:<id>`. */
  name: string;
}

export interface Enabled extends Installed {
  /** Said again afterwards, because a script that pins a digest shows no review. */
  keyChange?: KeyChange;
  /** For the same reason: what is approved on its own, and whether it is. */
  boundaries?: Boundary[];
}

export interface NativeCode {
  /** `plugin:<id>`. */
  extension: string;
  digest: string;
  boundary: Boundary;
}

/** The row of a slot whose bytes have just been approved. */
export function approvedRow(
  { workspace, ledger }: Transaction,
  slot: Slot,
  opened: Package,
): Enabled {
  const status = slot.record?.enabled ? "enabled" : "disabled";
  const standing = opened.extension.bundle && selectionOf(workspace, ledger, slot);
  const row = { ...rowOf(slot, status, opened.snapshot.digest), ...(standing && { standing }) };
  // Most extensions declare none, and are spared a search of all their text.
  const declaresAny = opened.extension.boundaries.length > 0;
  return declaresAny ? { ...row, boundaries: boundariesOf(opened, slot.record) } : row;
}

export async function enableWithin(
  transaction: Transaction,
  slot: Slot,
  consent: Consent,
): Promise<Enabled> {
  assertSwitchedOn(slot.declared);
  const opened = await openInstalled(transaction.workspace, slot);
  const keyChange = keyChangeOf(transaction.ledger, opened.extension);
  checkConsent(transaction, opened, consent);
  const pins = consentedBoundaries(opened, consent);
  slot.record = await recordApproval(transaction, slot, opened, pins);
  return { ...approvedRow(transaction, slot, opened), keyChange };
}

/** Approves all of them or none. Each is hashed again under the lock, and those bytes are sealed. */
export function enableExtensions(
  workspace: Workspace,
  requests: EnableRequest[],
): Promise<Enabled[]> {
  return transact(workspace, async (transaction) => {
    const index = new SlotIndex(workspace, transaction.ledger);
    const rows: Enabled[] = [];
    for (const request of requests) {
      rows.push(await enableWithin(transaction, index.require(request.name), request));
      await transaction.keepLock();
    }
    // A later one may be what an earlier one requires.
    return rows.map((row) =>
      row.standing ? { ...row, standing: selectionOf(workspace, transaction.ledger, row) } : row,
    );
  });
}

/** Imports and enables in one commit. If it is refused, nothing is imported. */
export function installPackage(
  workspace: Workspace,
  opened: Package,
  consent: Consent,
): Promise<Enabled> {
  return transact(workspace, async (transaction) => {
    const keyChange = keyChangeOf(transaction.ledger, opened.extension);
    checkConsent(transaction, opened, consent);
    const occupancy = new Occupancy(workspace, transaction.ledger);
    const slot = await placePackage(transaction, opened, occupancy);
    const pins = consentedBoundaries(opened, consent);
    const record = await recordApproval(transaction, slot, opened, pins);
    return { ...approvedRow(transaction, { ...slot, record }, opened), keyChange };
  });
}

export function disableExtensions(workspace: Workspace, names: string[]): Promise<Installed[]> {
  return transact(workspace, async ({ ledger, journal, keepLock }) => {
    const rows: Installed[] = [];
    for (const slot of new SlotIndex(workspace, ledger).requireAll(names)) {
      if (slot.record?.enabled) {
        slot.record.enabled = false;
        const detail = { extension: refKey(slot), digest: slot.record.approval?.digest };
        journal.push({ kind: "disabled", detail });
      }
      rows.push(await inspectSlot(workspace, slot));
      await keepLock();
    }
    return rows;
  });
}

function notEnabled(slot: Slot): Refusal {
  return new Refusal(
    "approval-required",
    `${slot.id} is not enabled with the bytes that it has now.`,
    `Review and enable it first: plugseal enable ${refKey(slot)}`,
  ).about({ extension: refKey(slot) });
}

/** The slot's record, provided that it is enabled with exactly these bytes. */
function recordInService(slot: Slot, opened: Package): LedgerRecord {
  if (!slot.record?.enabled || slot.record.approval?.digest !== opened.snapshot.digest) {
    throw notEnabled(slot);
  }
  return slot.record;
}

/** What may be trusted with no hash in hand, because its digest has been accepted already. */
export async function nativeCodeInService(workspace: Workspace, name: string): Promise<NativeCode> {
  const ledger = readLedger(workspace);
  const slot = new SlotIndex(workspace, ledger).require(name);
  const opened = await openInstalled(workspace, slot);
  const extension = refKey(slot);
  const boundary = boundariesOf(opened, slot.record).find(({ id }) => id === NATIVE_CODE);
  if (boundary === undefined) {
    throw new Refusal(
      "not-found",
      `${slot.id} has no native code to trust.`,
      `\`plugseal show ${extension}\` lists what it has to approve.`,
    ).about({ extension });
  }
  recordInService(slot, opened);
  return { extension, digest: opened.snapshot.digest, boundary };
}

export function approveBoundary(workspace: Workspace, name: string, pin: Answer): Promise<void> {
  return transact(workspace, async (transaction) => {
    const slot = new SlotIndex(workspace, transaction.ledger).require(name);
    const opened = await openInstalled(workspace, slot);
    approveBoundaries(transaction, recordInService(slot, opened), opened, [pin]);
    await assertMayApprove(workspace, opened, [pin]);
  });
}

export function revokeBoundary(workspace: Workspace, name: string, id: string): Promise<void> {
  return transact(workspace, async ({ ledger, journal }) => {
    const slot = new SlotIndex(workspace, ledger).require(name);
    const approved = slot.record?.boundaries.find((each) => each.id === id);
    if (slot.record === undefined || approved === undefined) {
      throw new Refusal(
        "not-found",
        `${slot.id} has no approved boundary named ${id}.`,
        `\`plugseal show ${refKey(slot)}\` lists its boundaries.`,
      );
    }
    slot.record.boundaries = slot.record.boundaries.filter((each) => each !== approved);
    noteEnding(slot.record, id, "revoke");
    const detail = { extension: refKey(slot), boundary: id, hash: approved.hash };
    journal.push({ kind: "boundary-revoked", detail });
  });
}
