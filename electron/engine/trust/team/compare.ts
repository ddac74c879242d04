import type { ExtensionRef } from "../../../../shared/extension.ts";
import { LOCKFILE, type LockDifference } from "../../../../shared/team.ts";
import type { Installed } from "../../../../shared/workspace.ts";
import { ledgerKey } from "../../state/ledger.ts";
import type { Lockfile } from "./lockfile.ts";

/** How an installed extension departs from the lockfile, if it does. */
export function differenceOf(lockfile: Lockfile, row: Installed): LockDifference | undefined {
  const { kind, id, digest } = row;
  const locked = lockfile.get(ledgerKey(row));
  if (locked === undefined) {
    return { kind, id, code: "extra", message: `It is not in ${LOCKFILE}.` };
  }
  const message = `Its files differ from those in ${LOCKFILE}.`;
  return locked.digest === digest ? undefined : { kind, id, code: "different", message };
}

export function notInstalled(lockfile: Lockfile, installed: ExtensionRef[]): LockDifference[] {
  const present = new Set(installed.map(ledgerKey));
  const message = `It is in ${LOCKFILE}, and is not installed.`;
  return [...lockfile.values()]
    .filter((entry) => !present.has(ledgerKey(entry)))
    .map(({ kind, id }) => ({ kind, id, code: "missing", message }));
}

export function lockDifferences(lockfile: Lockfile, rows: Installed[]): LockDifference[] {
  const present = rows.filter((row) => row.status !== "missing");
  const differing = present.flatMap((row) => differenceOf(lockfile, row) ?? []);
  return [...notInstalled(lockfile, present), ...differing];
}
