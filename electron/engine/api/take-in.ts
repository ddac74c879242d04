import type { Boundary, KeyChange } from "../../../shared/review.ts";
import type { Installed, TrashEntry } from "../../../shared/workspace.ts";
import { assertBuilt, assertSignatureHolds, type Package } from "../formats/package.ts";
import type { Transaction } from "../state/change/transaction.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { Occupancy } from "../state/workspace/occupancy.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { type Consent, checkConsent, recordApproval } from "../trust/approve.ts";
import {
  type Answer,
  approveBoundaries,
  endedGuards,
  hasBlockingGuard,
  keptBoundaries,
} from "../trust/boundaries.ts";
import { acceptCommandHash, type CommandHashAnswer } from "../trust/command-hash.ts";
import { keyChangeOf } from "../trust/key-change.ts";
import { inspectSlot, rowOf } from "../trust/list.ts";
import { consentedBoundaries } from "../trust/native-code.ts";
import { admit } from "../trust/policy/admission.ts";
import { selectionOf } from "../trust/requirements/selection.ts";
import { boundariesOf, type OpenReview } from "../trust/review.ts";
import { journalImport, placePackage, replaceableSlot, swapIn } from "./place.ts";

export interface Enabled extends Installed {
  /** Said again afterwards, because a script that pins a digest shows no review. */
  keyChange?: KeyChange;
  /** For the same reason: what is approved on its own, and whether it is. */
  boundaries?: Boundary[];
  /** The guards that ended, because this version no longer declares them. */
  endedGuards?: string[];
  /** The guards that run from an earlier version until they are approved again. */
  earlierGuards?: string[];
}

export interface Updated {
  extension: Enabled;
  /** The folder that was replaced. Null when it was missing. */
  trash: TrashEntry | null;
}

/** A package on its way into a workspace, or into service there. */
export interface Arrival {
  opened: Package;
  /** Where its files already are. With neither this nor `replaces`, they get a new folder. */
  installed?: Slot;
  /** The review of the package as a replacement, and whether edited files may go. */
  replaces?: { shown: OpenReview; replaceEdits: boolean };
  /** Without it, the package is only imported. */
  consent?: Consent;
  /** As `updated` an approval leaves the switch as it was. Otherwise it turns it on. */
  event?: "enabled" | "updated";
  commandHash?: CommandHashAnswer;
  /** Shared by the packages of one batch, so that the folders are listed once. */
  occupancy?: Occupancy;
}

/** The earlier approval stays in the record for the next review, and serves no other bytes. */
function unapprovedRecord({ kind, id, location, record }: Slot, opened: Package): LedgerRecord {
  if (record === undefined) {
    return { kind, id, location, enabled: false, boundaries: [] };
  }
  // Only Disable switches a guard off. Under other bytes than the approved ones it goes on blocking.
  const staysOn = record.approval?.digest === opened.snapshot.digest || hasBlockingGuard(record);
  return { ...record, enabled: record.enabled && staysOn };
}

function approvedRow({ workspace, ledger }: Transaction, slot: Slot, opened: Package): Enabled {
  const status = slot.record?.enabled ? "enabled" : "disabled";
  const selection = opened.extension.bundle && selectionOf(workspace, ledger, slot);
  const earlier = slot.record?.enabled ? slot.record.boundaries.filter((each) => each.earlier) : [];
  const row = {
    ...(earlier.length > 0 && { earlierGuards: earlier.map(({ id }) => id) }),
    ...rowOf(slot, status, opened.snapshot.digest),
    ...(selection && { standing: selection }),
  };
  // Most extensions declare none, and are spared a search of all their text.
  const declaresAny = opened.extension.boundaries.length > 0;
  return declaresAny ? { ...row, boundaries: boundariesOf(opened, slot.record, workspace) } : row;
}

/** Seals the packages that the answers for servers cover. */
async function withSealedPackages(
  transaction: Transaction,
  opened: Package,
  answers: Answer[],
): Promise<Answer[]> {
  const settled: Answer[] = [];
  for (const { packages: _, ...answer } of answers) {
    const sealer = answer.id.startsWith("mcp:") && (await import("./packages/seal.ts"));
    settled.push(sealer ? await sealer.sealPackages(transaction, opened, answer) : answer);
    await transaction.keepLock();
  }
  return settled;
}

/** Every import, install, update and enable: check the answers and the policy, place, approve. */
export async function takeIn(transaction: Transaction, arrival: Arrival): Promise<Updated> {
  const { workspace, ledger } = transaction;
  const { opened, replaces, consent, event = "enabled", commandHash } = arrival;
  const keyChange = keyChangeOf(ledger, opened.extension);
  if (commandHash !== undefined) {
    acceptCommandHash(transaction, opened, commandHash);
  }
  if (consent !== undefined) {
    checkConsent(transaction, opened, consent);
  }
  assertSignatureHolds(opened);
  assertBuilt(opened);

  const held = replaces
    ? await replaceableSlot(transaction, replaces.shown, replaces.replaceEdits)
    : arrival.installed;
  const answers =
    consent &&
    (await withSealedPackages(transaction, opened, consentedBoundaries(opened, consent)));
  const kept = answers && held?.record ? keptBoundaries(held.record, opened) : [];
  const ended = answers && endedGuards(held?.record, opened);
  await admit(workspace, opened, { approves: answers && [...kept, ...answers] });

  const slot =
    held ??
    (await placePackage(
      transaction,
      opened,
      arrival.occupancy ?? new Occupancy(workspace, ledger),
    ));
  if (replaces !== undefined && !(consent && event === "updated")) {
    journalImport(transaction, opened);
  }
  // A replacement is sealed first, so that the old version serves for as long as it can.
  const record = answers
    ? await recordApproval(transaction, slot, opened, answers, event)
    : unapprovedRecord(slot, opened);
  const trash = replaces ? await swapIn(transaction, slot, opened, record) : null;

  Object.assign(slot, { present: true, record });
  if (answers !== undefined) {
    return {
      extension: { ...approvedRow(transaction, slot, opened), keyChange, endedGuards: ended },
      trash,
    };
  }
  const { digest } = opened.snapshot;
  const row = replaces ? await inspectSlot(workspace, slot) : rowOf(slot, "disabled", digest);
  return { extension: row, trash };
}

/** Approves more boundaries of a package whose bytes are approved. */
export async function approveMore(
  transaction: Transaction,
  record: LedgerRecord,
  opened: Package,
  answers: Answer[],
): Promise<void> {
  const settled = await withSealedPackages(transaction, opened, answers);
  approveBoundaries(transaction, record, opened, settled);
  await admit(transaction.workspace, opened, { approves: settled });
}
