import type { ExtensionRef } from "../../../../shared/extension.ts";
import { LOCKFILE, type LockDifference } from "../../../../shared/team.ts";
import type { Installed } from "../../../../shared/workspace.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { ONLY_LINE_ENDINGS, withEndingsOf } from "../../base/snapshot/line-endings.ts";
import type { Workspace } from "../../base/workspace.ts";
import { ledgerKey } from "../../state/ledger.ts";
import { asRecorded, captureInstalled } from "../../state/workspace/installed.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { inspectSlot } from "../list.ts";
import { hashWithPackages } from "../packages.ts";
import type { LockEntry, Lockfile } from "./lockfile.ts";

export type Likeness = "same" | "line-endings" | "other";

/** How the files in a slot compare with a locked digest, which may cover litter. */
export async function likenessTo(
  workspace: Workspace,
  slot: Slot,
  { digest, format, executables = [] }: LockEntry,
): Promise<Likeness> {
  try {
    const captured = await captureInstalled(workspace, slot);
    if (await asRecorded(workspace, captured, { digest, format, executables })) {
      return "same";
    }
    return withEndingsOf(captured.snapshot, digest) ? "line-endings" : "other";
  } catch (error) {
    expectedFailure(error);
    return "other";
  }
}

/** The approved servers that do not run from the packages that are locked for them. */
export function serversApart({ record }: Slot, { digest, packages = {} }: LockEntry): string[] {
  const approved = record?.approval?.digest === digest ? record.boundaries : [];
  return approved
    .filter(({ id, hash, packages: own }) => {
      const pins = packages[id];
      return pins !== undefined && hashWithPackages(hash, pins) !== own?.hash;
    })
    .map(({ id }) => id);
}

/** How an installed extension departs from the lockfile, if it does. */
export async function differenceOf(
  workspace: Workspace,
  lockfile: Lockfile,
  slot: Slot,
  { kind, id, digest }: Installed,
): Promise<LockDifference | undefined> {
  const locked = lockfile.get(ledgerKey(slot));
  // The lockfile is the branch's, and speaks only of what the branch has.
  if (locked === undefined && slot.lentFrom !== undefined) {
    return undefined;
  }
  if (locked === undefined) {
    return { kind, id, code: "extra", message: `It is not in ${LOCKFILE}.` };
  }
  const likeness = locked.digest === digest ? "same" : await likenessTo(workspace, slot, locked);
  const [apart] = likeness === "same" ? serversApart(slot, locked) : [];
  if (apart !== undefined) {
    const message = `The packages of ${apart} differ from those in ${LOCKFILE}.`;
    return { kind, id, code: "different", message };
  }
  const what = likeness === "line-endings" ? ONLY_LINE_ENDINGS : "Its files differ";
  const message = `${what} from those in ${LOCKFILE}.`;
  return likeness === "same" ? undefined : { kind, id, code: "different", message };
}

export function notInstalled(lockfile: Lockfile, installed: ExtensionRef[]): LockDifference[] {
  const present = new Set(installed.map(ledgerKey));
  const message = `It is in ${LOCKFILE}, and is not installed.`;
  return [...lockfile.values()]
    .filter((entry) => !present.has(ledgerKey(entry)))
    .map(({ kind, id }) => ({ kind, id, code: "missing", message }));
}

export async function lockDifferences(
  workspace: Workspace,
  lockfile: Lockfile,
  slots: Slot[],
): Promise<LockDifference[]> {
  const present = slots.filter((slot) => slot.present);
  const differences = notInstalled(lockfile, present);
  for (const slot of present) {
    const row = await inspectSlot(workspace, slot);
    const difference = await differenceOf(workspace, lockfile, slot, row);
    differences.push(...(difference ? [difference] : []));
  }
  return differences;
}
