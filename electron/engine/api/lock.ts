import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import type { LockfileState } from "../../../shared/ipc-results.ts";
import { LOCKFILE, type LockReport } from "../../../shared/team.ts";
import { type Installed, refKey } from "../../../shared/workspace.ts";
import { canonicalJson } from "../base/snapshot/hash.ts";
import type { Workspace } from "../base/workspace.ts";
import { ledgerKey, readLedger } from "../state/ledger.ts";
import { quietenGitSettings } from "../state/workspace/git-settings.ts";
import { keepWholeInCommits } from "../state/workspace/ignore-rules.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import { inspectSlot } from "../trust/list.ts";
import { likenessTo, lockDifferences } from "../trust/team/compare.ts";
import { entryOf } from "../trust/team/lock-entry.ts";
import {
  type LockEntry,
  type Lockfile,
  readLockfile,
  saveLockfile,
} from "../trust/team/lockfile.ts";
import { readRecords } from "../trust/team/review-record.ts";
import { transact } from "./transact.ts";

/** For the same bytes, what a teammate recorded stands, so that entries do not flip to and fro. */
async function merged(
  workspace: Workspace,
  slot: Slot,
  before: LockEntry | undefined,
): Promise<LockEntry> {
  const now = await entryOf(workspace, slot, before);
  if (
    before === undefined ||
    (before.digest !== now.digest && (await likenessTo(workspace, slot, before)) !== "same")
  ) {
    return now;
  }
  // Windows has no execute bits to read.
  const { executables } = process.platform === "win32" ? before : now;
  // A digest that covers litter gives way to the plain one, but not while a review is signed for it.
  const isSigned =
    before.digest !== now.digest &&
    readRecords(workspace, slot).some(
      (read) => "record" in read && read.record.digest === before.digest,
    );
  const { digest } = isSigned ? before : now;
  return { ...now, digest, origin: before.origin ?? now.origin, executables };
}

function assertLockable(row: Installed): void {
  if (row.status !== "enabled" && row.status !== "disabled") {
    const cause = row.error === undefined ? "" : ` ${row.error.message}`;
    throw new Refusal(
      "not-verified",
      `${row.id} is ${row.status}, so ${LOCKFILE} was not written.${cause}`,
      suggest("Restore, enable or remove it first. Start with its review.", "review", row),
    );
  }
}

function outcomeOf(
  before: LockEntry | undefined,
  now: LockEntry,
): "added" | "changed" | "unchanged" {
  if (before === undefined) {
    return "added";
  }
  return canonicalJson(before) === canonicalJson(now) ? "unchanged" : "changed";
}

/** Locks every installed extension, and keeps the entries of those that are not installed here. */
export function writeLockfile(workspace: Workspace): Promise<LockReport> {
  return transact(workspace, async (transaction) => {
    const { ledger, keepLock } = transaction;
    const existing = readLockfile(workspace);
    const entries: Lockfile = new Map(existing);
    const others = new Map(existing);
    const outcomes = { added: [] as string[], changed: [] as string[], unchanged: [] as string[] };
    const slots = findSlots(workspace, ledger).filter(({ lentFrom }) => !lentFrom);
    for (const slot of slots) {
      assertLockable(await inspectSlot(workspace, slot));
      await quietenGitSettings(workspace, slot);
      const before = entries.get(ledgerKey(slot));
      const entry = await merged(workspace, slot, before);
      outcomes[outcomeOf(before, entry)].push(refKey(slot));
      entries.set(ledgerKey(slot), entry);
      others.delete(ledgerKey(slot));
      await keepLock();
    }
    await keepWholeInCommits(workspace, slots);
    if (existing === undefined || outcomes.added.length + outcomes.changed.length > 0) {
      await saveLockfile(transaction, entries);
    }
    return {
      file: LOCKFILE,
      ...outcomes,
      notInstalled: [...others.values()].map(refKey),
      withoutOrigin: [...entries.values()].filter((entry) => !entry.origin).map(refKey),
    };
  });
}

/** Undefined where the workspace has no lockfile. */
export async function lockfileState(workspace: Workspace): Promise<LockfileState | undefined> {
  const lockfile = readLockfile(workspace);
  const differences =
    lockfile &&
    (await lockDifferences(workspace, lockfile, findSlots(workspace, readLedger(workspace))));
  return differences && { entries: lockfile.size, differences };
}
