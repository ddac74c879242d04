import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Package } from "../formats/package.ts";
import { readLedger } from "../state/ledger.ts";
import { Occupancy } from "../state/workspace/occupancy.ts";
import type { Consent } from "../trust/approve.ts";
import { acceptCommandHash, type CommandHashAnswer } from "../trust/command-hash.ts";
import { SlotIndex } from "../trust/find.ts";
import { rowOf } from "../trust/list.ts";
import type { OpenReview } from "../trust/review.ts";
import { installPackage } from "./activation.ts";
import { placePackage } from "./import.ts";
import { transact } from "./transact.ts";
import { applyUpdate, importUpdate, type Updated } from "./updates/apply.ts";
import { reviewUpdate } from "./updates/review-update.ts";

/** A package that has a place in the workspace: a free one, or that of an installed copy. */
export interface InstallPlan {
  opened: Package;
  /** The package, reviewed as the replacement of that copy. */
  replacement?: OpenReview;
}

function alreadyInstalled({ extension }: Package): Refusal {
  const noun = extension.kind === "plugin" ? "Plugin" : "Skill";
  return new Refusal(
    "name-taken",
    `${noun} already installed; use --force`,
    `The installed ${extension.id} was left as it is. With --force, it goes to the trash.`,
  ).about({ extension: refKey(extension) });
}

/** Writes nothing. Whatever it finds is checked again under the lock. */
export async function planInstall(
  workspace: Workspace,
  opened: Package,
  mayReplace: boolean,
): Promise<InstallPlan> {
  const ledger = readLedger(workspace);
  const occupancy = new Occupancy(workspace, ledger);
  if (!occupancy.has(opened.extension)) {
    occupancy.assertRoomFor(opened.extension);
    return { opened };
  }
  if (!mayReplace) {
    throw alreadyInstalled(opened);
  }
  const slot = new SlotIndex(workspace, ledger).require(refKey(opened.extension));
  return { opened, replacement: await reviewUpdate(workspace, ledger, slot, opened) };
}

export async function installApproved(
  workspace: Workspace,
  { opened, replacement }: InstallPlan,
  consent: Consent,
): Promise<Updated> {
  return replacement === undefined
    ? { extension: await installPackage(workspace, opened, consent), trash: null }
    : applyUpdate(workspace, replacement, consent, true, "enabled");
}

/** All that a command hash can do alone: the package is copied in, and nothing is approved. */
export function installUnapproved(
  workspace: Workspace,
  { opened, replacement }: InstallPlan,
  pin: CommandHashAnswer,
): Promise<Updated> {
  if (replacement !== undefined) {
    return importUpdate(workspace, replacement, pin, true);
  }
  return transact(workspace, async (transaction) => {
    acceptCommandHash(transaction, opened, pin);
    const occupancy = new Occupancy(workspace, transaction.ledger);
    const slot = await placePackage(transaction, opened, occupancy);
    return { extension: rowOf(slot, "disabled", opened.snapshot.digest), trash: null };
  });
}
