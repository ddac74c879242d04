import { reviewAndApprove } from "../../../shared/common-hints.ts";
import { type Problem, Refusal, refuseProblems } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import { partName } from "../../../shared/part-names.ts";
import { LOCKFILE, type LockInstall, type Restored } from "../../../shared/team.ts";
import { type Installed, refKey } from "../../../shared/workspace.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { announce } from "../base/notices.ts";
import { withoutLitter } from "../base/snapshot/earlier-digest.ts";
import type { Workspace } from "../base/workspace.ts";
import { assertSignatureHolds, type Package } from "../formats/package.ts";
import { Remotes } from "../sources/remotes.ts";
import type { Access } from "../sources/source.ts";
import { isSourceFault } from "../sources/source-fault.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { type Ledger, ledgerKey, readLedger } from "../state/ledger.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { forgetCredentials } from "../state/vault/forget.ts";
import { summarize } from "../state/workspace/installed.ts";
import { locationOf } from "../state/workspace/layout.ts";
import { Occupancy } from "../state/workspace/occupancy.ts";
import { writeOriginFile } from "../state/workspace/origin-file.ts";
import { replaceFolder } from "../state/workspace/replace.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { SlotIndex } from "../trust/find.ts";
import { inspectSlot } from "../trust/list.ts";
import { admit } from "../trust/policy/admission.ts";
import { readManagedPolicy } from "../trust/policy/managed.ts";
import { likenessTo, serversApart } from "../trust/team/compare.ts";
import { type LockEntry, type Lockfile, readLockfile } from "../trust/team/lockfile.ts";
import { fromOrigin, fromStore } from "./fetch-locked.ts";
import { transact } from "./transact.ts";

interface Fetcher {
  workspace: Workspace;
  remotes: Remotes;
  replaceEdits: boolean;
  /** The managed policy limits sources, so that each origin has to be fetched to be believed. */
  needsOrigins: boolean;
}

interface Fetched {
  opened: Package;
  from: Restored["from"];
}

interface Step {
  entry: LockEntry;
  /** What was installed when the step was planned. */
  row: Installed;
  /** Whether those were the locked files. */
  isInstalled: boolean;
  /** Absent when there is nothing to do. */
  fetched?: Fetched;
}

function slotFor(index: SlotIndex, entry: LockEntry): Slot {
  const { kind, id, format } = entry;
  const [known] = index.matches(refKey(entry));
  const slot: Slot = known ?? { kind, id, format, location: locationOf(entry), present: false };
  return entry.placement ? { ...slot, placement: entry.placement } : slot;
}

function isKnown({ record }: Slot, { digest }: Installed): boolean {
  return [record?.imported, record?.approval].some((each) => each?.digest === digest);
}

function localEdits(): Refusal {
  return new Refusal(
    "local-edits",
    "Its folder holds other files than the lockfile names, and they may be someone's edits.",
    suggest("With --force, that folder goes to the trash. To keep it, lock it.", "lock"),
  );
}

async function fetchLocked(
  { workspace, remotes }: Fetcher,
  slot: Slot,
  entry: LockEntry,
  mustConfirm: boolean,
): Promise<Fetched> {
  const stored = mustConfirm ? undefined : await fromStore(workspace, slot, entry);
  const opened = stored ?? (await fromOrigin(workspace, slot, entry, remotes));
  assertSignatureHolds(opened);
  await admit(workspace, opened);
  return { opened, from: stored ? "store" : "origin" };
}

async function planStep(fetcher: Fetcher, slot: Slot, entry: LockEntry): Promise<Step> {
  const { workspace, replaceEdits, needsOrigins } = fetcher;
  const row = await inspectSlot(workspace, slot);
  const likeness = row.digest === entry.digest ? "same" : await likenessTo(workspace, slot, entry);
  const step = { entry, row, isInstalled: likeness === "same" };
  const hasOrigin = slot.record?.origin && slot.record.imported?.digest === entry.digest;
  const mustConfirm = needsOrigins && !hasOrigin;
  if (step.isInstalled && !mustConfirm) {
    return step;
  }
  const fetching = fetchLocked(fetcher, slot, entry, mustConfirm);
  if (!slot.present || likeness !== "other" || replaceEdits || isKnown(slot, row)) {
    return { ...step, fetched: await fetching };
  }
  // It is no edit that a checkout lacks the litter that was locked.
  const fetched = await fetching.catch((error: unknown) => void expectedFailure(error));
  if (fetched === undefined || withoutLitter(fetched.opened.snapshot).digest !== row.digest) {
    throw localEdits();
  }
  return { ...step, fetched };
}

/** Tries every entry, so that one refusal names all that cannot be had. */
async function planSteps(fetcher: Fetcher, lockfile: Lockfile): Promise<Step[]> {
  const index = new SlotIndex(fetcher.workspace, readLedger(fetcher.workspace));
  const steps: Step[] = [];
  const problems: Problem[] = [];
  let code: Refusal["code"] | undefined;
  for (const entry of lockfile.values()) {
    try {
      steps.push(await planStep(fetcher, slotFor(index, entry), entry));
    } catch (error) {
      const { message, hint, ...failure } = expectedFailure(error);
      code ??= failure.code;
      problems.push({ file: LOCKFILE, field: refKey(entry), message, fix: hint });
      if (error instanceof Refusal && isSourceFault(error)) {
        break;
      }
    }
  }
  if (code !== undefined) {
    throw refuseProblems(code, problems);
  }
  return steps;
}

/** An earlier approval stays in the record, so that the next review can show what changed. */
function recordImport(ledger: Ledger, slot: Slot, opened: Package): LedgerRecord {
  const { kind, id, location } = slot;
  const record: LedgerRecord = {
    ...(slot.record ?? { kind, id, location, enabled: false, boundaries: [] }),
    origin: opened.origin,
    imported: summarize({ ...opened, snapshot: withoutLitter(opened.snapshot) }),
  };
  ledger.records.set(ledgerKey(slot), record);
  return record;
}

async function place(
  transaction: Transaction,
  slot: Slot,
  { origin }: LockEntry,
  opened: Package,
): Promise<Omit<Restored, "from">> {
  if (slot.record === undefined) {
    await forgetCredentials(transaction, slot);
  }
  // From the store, the lockfile's origin is written down as the claim that it is.
  const trash = await replaceFolder(transaction, slot, opened.snapshot, (staged) =>
    writeOriginFile(staged, opened.origin ?? origin, opened.extension.placement),
  );
  const record = recordImport(transaction.ledger, slot, opened);
  // Only Disable switches a guard off. Under other bytes than the approved ones it goes on blocking.
  record.enabled &&= record.boundaries.some((boundary) => boundary.hook !== undefined);
  const row = await inspectSlot(transaction.workspace, { ...slot, present: true, record });
  return { ...row, trash };
}

async function applySteps(transaction: Transaction, steps: Step[]): Promise<LockInstall> {
  const { workspace, ledger, journal } = transaction;
  const index = new SlotIndex(workspace, ledger);
  const occupancy = new Occupancy(workspace, ledger);
  const done: LockInstall = { restored: [], unchanged: [] };
  for (const { entry, row, isInstalled, fetched } of steps) {
    for (const boundary of serversApart(slotFor(index, entry), entry)) {
      const message = `The lockfile names other packages for the ${partName(boundary)} of ${entry.id}. Yours serve until you approve those.`;
      announce({ code: "approval-required", message, hint: reviewAndApprove(entry, boundary) });
    }
    if (fetched === undefined) {
      done.unchanged.push(row);
      continue;
    }
    const { opened, from } = fetched;
    const slot = slotFor(index, entry);
    if ((await inspectSlot(workspace, slot)).digest !== row.digest) {
      const message = `The files of ${slot.id} changed while the locked ones were being fetched.`;
      throw new Refusal(
        "source-changed",
        message,
        suggest("Restore what is locked again.", "install"),
      );
    }
    if (!slot.present) {
      occupancy.assertRoomFor(opened.extension);
      occupancy.add(opened.extension);
    }
    if (isInstalled) {
      recordImport(ledger, slot, opened);
      done.unchanged.push(row);
    } else {
      done.restored.push({ ...(await place(transaction, slot, entry, opened)), from });
    }
    journal.push({ kind: "imported", detail: { extension: refKey(slot), digest: entry.digest } });
    await transaction.keepLock();
  }
  return done;
}

/** Restores every locked extension, disabled, or none. It never writes the lockfile. */
export async function installFromLockfile(
  workspace: Workspace,
  access: Access,
  replaceEdits: boolean = false,
): Promise<LockInstall> {
  const lockfile = readLockfile(workspace);
  if (lockfile === undefined) {
    throw new Refusal(
      "not-found",
      `${workspace.name} has no ${LOCKFILE} to install from.`,
      suggest("Name a source to install, or write a lockfile.", "lock"),
    );
  }
  const needsOrigins = readManagedPolicy().allowedSources !== undefined;
  const remotes = new Remotes(access);
  const steps = await planSteps({ workspace, remotes, replaceEdits, needsOrigins }, lockfile);
  return transact(workspace, (transaction) => applySteps(transaction, steps));
}
