import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import { refKey } from "../../../shared/workspace.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { announce } from "../base/notices.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { type Ledger, ledgerKey } from "../state/ledger.ts";
import type { Approval, LedgerRecord } from "../state/ledger-schema.ts";
import { rebasing } from "../state/moves/paths.ts";
import { rebaseRecord } from "../state/moves/rebase.ts";
import { readAllVaults, readVault, replaceVault } from "../state/vault/vault-file.ts";
import { openSealed } from "../state/workspace/sealed.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { SlotIndex } from "../trust/find.ts";
import { inspectSlot } from "../trust/list.ts";
import { admit } from "../trust/policy/admission.ts";
import { lockfileIfReadable } from "../trust/removed.ts";
import type { Removed } from "../trust/removed-schema.ts";
import { whyLapsed } from "../trust/team/lapse.ts";
import { saveLockfile } from "../trust/team/lockfile.ts";

function distrust(ledger: Ledger, { signer, reviewer }: Approval): string | undefined {
  if (signer !== undefined && !ledger.publishers.has(signer)) {
    return "Its publisher's key is no longer trusted.";
  }
  return reviewer !== undefined && !ledger.reviewers.has(reviewer)
    ? "It was enabled on the word of a reviewer who is no longer trusted."
    : undefined;
}

/** Refuses an approval that could not be given today. */
async function assertStands(
  { workspace, ledger }: Transaction,
  slot: Slot,
  { approval, imported, origin, boundaries }: LedgerRecord,
): Promise<void> {
  if (approval === undefined) {
    return;
  }
  const hint = suggest("Review it.", "enable", slot);
  const sealed = await openSealed(workspace, slot, approval);
  if (sealed === undefined) {
    throw new Refusal("no-sealed-copy", "Its sealed copy is damaged or gone.", hint);
  }
  const reason = distrust(ledger, approval) ?? whyLapsed(workspace, slot, approval);
  if (reason !== undefined) {
    throw new Refusal("approval-required", reason, hint);
  }
  const edited = imported?.digest !== approval.digest;
  await admit(workspace, { ...sealed, origin, edited }, { approves: boundaries });
}

async function recordForToday(
  transaction: Transaction,
  slot: Slot,
  record: LedgerRecord,
): Promise<LedgerRecord> {
  try {
    await assertStands(transaction, slot, record);
    return record;
  } catch (error) {
    const failure = expectedFailure(error);
    announce({ ...failure, message: `${slot.id} needs a new approval. ${failure.message}` });
    return { ...record, enabled: false, boundaries: [] };
  }
}

async function restoreCredentials(
  transaction: Transaction,
  slot: Slot,
  { credentials }: Removed,
): Promise<void> {
  const { workspace, journal } = transaction;
  // All values share one key, and one that was saved with another would lock the rest.
  const [saved] = readAllVaults(workspace.home);
  const fitting = credentials.filter(({ keyId }) => saved === undefined || saved.keyId === keyId);
  if (fitting.length < credentials.length) {
    announce({
      code: "credential-missing",
      message: `The credentials of ${slot.id} were saved with a key that is no longer in use.`,
      hint: "Enter them again.",
    });
  }
  await replaceVault(transaction, [...readVault(workspace), ...fitting]);
  for (const { server, field } of fitting) {
    const detail = { extension: refKey(slot), boundary: `mcp:${server}`, field };
    journal.push({ kind: "credential-set", detail });
  }
}

/** An entry that a teammate has added since stays. */
async function restoreLockEntry(transaction: Transaction, { locked }: Removed): Promise<void> {
  const entries = locked && lockfileIfReadable(transaction.workspace);
  if (locked && entries && !entries.has(ledgerKey(locked))) {
    await saveLockfile(transaction, entries.set(ledgerKey(locked), locked));
  }
}

/** Gives files that are back in their place what their removal took, if they are the same bytes. */
export async function reinstate(
  transaction: Transaction,
  name: string,
  removed: Removed,
): Promise<void> {
  const { workspace, ledger } = transaction;
  if (removed.declarations.length > 0) {
    const { redeclare } = await import("../state/codework-settings/edit.ts");
    await redeclare(transaction, removed.declarations);
  }
  const slot = new SlotIndex(workspace, ledger).require(name);
  await restoreLockEntry(transaction, removed);
  if ((await inspectSlot(workspace, slot)).digest !== removed.digest) {
    announce({
      code: "digest-mismatch",
      message: `${slot.id} was edited in the trash, so its approvals, settings and credentials did not come back.`,
      hint: suggest("Review it.", "enable", slot),
    });
    return;
  }
  if (removed.credentials.length > 0) {
    await restoreCredentials(transaction, slot, removed);
  }
  if (removed.record !== undefined) {
    const moved = rebaseRecord(removed.record, rebasing(removed.root, workspace.root));
    const former = { ...moved, location: slot.location };
    const record = await recordForToday(transaction, { ...slot, record: former }, former);
    ledger.records.set(ledgerKey(slot), record);
  }
}
