import { isDeepStrictEqual } from "node:util";
import { joinHints, suggest } from "../../../../shared/hint.ts";
import type { JournalKind } from "../../../../shared/workspace.ts";
import { announce } from "../../base/notices.ts";
import { foldName } from "../../base/snapshot/portable-name.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import type { JournalEntry } from "../../state/journal/journal.ts";
import { ledgerKey } from "../../state/ledger.ts";
import { keepWholeInCommits } from "../../state/workspace/ignore-rules.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { SlotIndex } from "../find.ts";
import { likenessTo } from "./compare.ts";
import { entryOf, packagesOf } from "./lock-entry.ts";
import { type LockEntry, readLockfile, saveLockfile } from "./lockfile.ts";

const FOLLOWED: JournalKind[] = [
  "imported",
  "recovered",
  "enabled",
  "updated",
  "removed",
  "boundary-approved",
];

/** Undefined if the server has no packages, or those that are locked. */
function withApprovedPackages(
  workspace: Workspace,
  slot: Slot,
  boundary: string,
  before: LockEntry,
): LockEntry | undefined {
  const pins = packagesOf(workspace, slot, before.digest)?.[boundary];
  return pins === undefined || isDeepStrictEqual(pins, before.packages?.[boundary])
    ? undefined
    : { ...before, packages: { ...before.packages, [boundary]: pins } };
}

/** The entry for the bytes that an event brought. Undefined if those are locked or have drifted. */
async function entryAfter(
  workspace: Workspace,
  slot: Slot,
  { kind, detail }: JournalEntry,
  before: LockEntry | undefined,
): Promise<LockEntry | undefined> {
  if (kind === "boundary-approved") {
    return before && withApprovedPackages(workspace, slot, detail.boundary ?? "", before);
  }
  // It is the entry that the removal took, or a teammate's.
  if (kind === "recovered" && before !== undefined) {
    return undefined;
  }
  const digest = detail.digest ?? slot.record?.imported?.digest;
  // An update may bring the same bytes from another origin.
  if (before !== undefined && kind !== "updated") {
    if (before.digest === digest || (await likenessTo(workspace, slot, before)) === "same") {
      return undefined;
    }
  }
  // Importing these bytes locked them, so an entry that differs has since come from a teammate.
  if (kind === "enabled" && before !== undefined && digest === slot.record?.imported?.digest) {
    announce({
      code: "not-verified",
      message: `The lockfile names another version of ${slot.id}, and was left as it is.`,
      hint: joinHints(suggest("Take that version.", "install"), suggest("Or lock yours.", "lock")),
    });
    return undefined;
  }
  const entry = await entryOf(workspace, slot, before);
  const isBrought =
    digest !== undefined &&
    (entry.digest === digest ||
      (await likenessTo(workspace, slot, { ...entry, digest })) === "same");
  return isBrought ? entry : undefined;
}

/** Changes the entries of what one change imported, approved, updated or removed, and no other. */
export async function followInLockfile(transaction: Transaction): Promise<void> {
  const { workspace, ledger, journal, keepLock } = transaction;
  const events = journal.filter(({ kind }) => FOLLOWED.includes(kind));
  const entries = events.length > 0 ? readLockfile(workspace) : undefined;
  if (entries === undefined) {
    return;
  }
  const index = new SlotIndex(workspace, ledger);
  const locked: Slot[] = [];
  let changed = false;
  for (const event of events) {
    const name = event.detail.extension ?? "";
    const [slot] = index.matches(name);
    if (slot === undefined) {
      changed = entries.delete(foldName(name)) || changed;
    } else if (event.kind !== "removed" && slot.lentFrom === undefined) {
      const entry = await entryAfter(workspace, slot, event, entries.get(ledgerKey(slot)));
      if (entry !== undefined) {
        entries.set(ledgerKey(slot), entry);
        locked.push(slot);
        changed = true;
      }
    }
    await keepLock();
  }
  if (changed) {
    await keepWholeInCommits(workspace, locked);
    await saveLockfile(transaction, entries);
  }
}
