import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import type { LockfileState } from "../../../shared/ipc-results.ts";
import { LOCKFILE, type LockReport } from "../../../shared/team.ts";
import { type Installed, refKey } from "../../../shared/workspace.ts";
import { announce } from "../base/notices.ts";
import { canonicalJson } from "../base/snapshot/hash.ts";
import type { Snapshot } from "../base/snapshot/snapshot.ts";
import type { Workspace } from "../base/workspace.ts";
import { conversionWarnings } from "../review/line-endings.ts";
import { ledgerKey } from "../state/ledger.ts";
import { captureInstalled } from "../state/workspace/installed.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import { inspectSlot, listExtensions } from "../trust/list.ts";
import { lockDifferences } from "../trust/team/compare.ts";
import { entryOf } from "../trust/team/lock-entry.ts";
import {
  type LockEntry,
  type Lockfile,
  readLockfile,
  saveLockfile,
} from "../trust/team/lockfile.ts";
import { transact } from "./transact.ts";

/** For the same bytes, what a teammate recorded stands, so that entries do not flip to and fro. */
function merged(before: LockEntry | undefined, now: LockEntry): LockEntry {
  if (before?.digest !== now.digest) {
    return now;
  }
  // Windows has no execute bits to read.
  const { executables } = process.platform === "win32" ? before : now;
  return { ...now, origin: before.origin ?? now.origin, executables };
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

/** A package's own git files override the project's, and can change what a teammate checks out. */
function warnOfGitFiles(slot: Slot, snapshot: Snapshot): void {
  const ignoring = [...snapshot.files.keys()].filter((path) => /(^|\/)\.gitignore$/.test(path));
  const files = [...ignoring, ...conversionWarnings(snapshot).map(({ file }) => file)];
  if (files.length > 0) {
    announce({
      code: "not-verified",
      message: `${slot.id} has its own ${files.join(" and ")}, so a checkout may not have the locked bytes.`,
      hint: suggest(
        `Add \`${slot.location}/** -text\` to .git/info/attributes in each clone, commit that folder with \`git add --force\`, and verify a fresh clone.`,
        "verify",
      ),
    });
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
    for (const slot of findSlots(workspace, ledger)) {
      assertLockable(await inspectSlot(workspace, slot));
      warnOfGitFiles(slot, (await captureInstalled(workspace, slot)).snapshot);
      const before = entries.get(ledgerKey(slot));
      const entry = merged(before, await entryOf(workspace, slot));
      outcomes[outcomeOf(before, entry)].push(refKey(slot));
      entries.set(ledgerKey(slot), entry);
      others.delete(ledgerKey(slot));
      await keepLock();
    }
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
  const differences = lockfile && lockDifferences(lockfile, await listExtensions(workspace));
  return differences && { entries: lockfile.size, differences };
}
