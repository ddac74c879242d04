import { Refusal } from "../../../../shared/failure.ts";
import { suggestIn } from "../../../../shared/hint.ts";
import { type Installed, refKey, type TrashEntry } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import { ledgerKey, readLedger } from "../../state/ledger.ts";
import { forgetCredentials } from "../../state/vault/forget.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { moveToTrash } from "../../state/workspace/trash.ts";
import { SlotIndex } from "../../trust/find.ts";
import { lockfileIfReadable, saveRemoved, stateOf } from "../../trust/removed.ts";
import type { Removed } from "../../trust/removed-schema.ts";
import type { Context, Plan } from "../decide.ts";
import { transact } from "../transact.ts";

export interface Removal extends Pick<Installed, "kind" | "id"> {
  /** Null when the folder was already gone, or stays in its place. */
  trash: TrashEntry | null;
  /** The settings file that no longer declares it. */
  undeclared?: string;
}

/** Its approval and credentials are the project's, whose own folder would be left without them. */
function assertNotProjects({ worktree }: Workspace, slot: Slot): void {
  if (worktree && !worktree.isBare && readLedger(worktree.project).records.has(ledgerKey(slot))) {
    const { project } = worktree;
    throw new Refusal(
      "usage",
      `${slot.id} belongs to ${project.root}, and this worktree shares it.`,
      suggestIn(project, "Remove it there, and so from every worktree.", "remove", slot),
    );
  }
}

/** Without `state`, only the files can come back. */
export async function removeWithin(
  transaction: Transaction,
  slot: Slot,
  state?: Removed,
): Promise<Removal> {
  assertNotProjects(transaction.workspace, slot);
  if (slot.inPlace && slot.declared === undefined && slot.refusal !== undefined) {
    throw slot.refusal;
  }
  let declarations: unknown[] = [];
  if (slot.declared !== undefined) {
    const { undeclare } = await import("../../state/codework-settings/edit.ts");
    declarations = await undeclare(transaction, slot.declared.spec);
  }
  const isMovable = slot.present && !slot.inPlace && slot.lentFrom === undefined;
  const trash = isMovable ? await moveToTrash(transaction, slot, "removed") : null;
  if (trash !== null && state !== undefined) {
    await saveRemoved(transaction.workspace.home, trash.entry, { ...state, declarations });
  }
  if (slot.record !== undefined) {
    transaction.ledger.records.delete(ledgerKey(slot));
  }
  await forgetCredentials(transaction, slot);
  const detail = { extension: refKey(slot), digest: slot.record?.approval?.digest };
  transaction.journal.push({ kind: "removed", detail });
  return { kind: slot.kind, id: slot.id, trash, undeclared: slot.declared?.file.path };
}

/** Moves the folders to the trash, along with their approvals, settings and credentials. */
export function removeExtensions(workspace: Workspace, names: string[]): Promise<Removal[]> {
  return transact(workspace, async (transaction) => {
    const removals: Removal[] = [];
    const lockfile = lockfileIfReadable(workspace);
    for (const slot of new SlotIndex(workspace, transaction.ledger).requireAll(names)) {
      const state = await stateOf(workspace, slot, lockfile);
      removals.push(await removeWithin(transaction, slot, state));
      await transaction.keepLock();
    }
    return removals;
  });
}

export function planRemoval(
  { workspace }: Context,
  names: string[],
): Plan<true, Removal[]> & { show(): Pick<Installed, "id" | "inPlace">[] } {
  return {
    show: () => new SlotIndex(workspace, readLedger(workspace)).requireAll(names),
    carryOut: () => removeExtensions(workspace, names),
  };
}
