import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { TrashEntry } from "../../../../shared/workspace.ts";
import { rename } from "../../base/files/retry.ts";
import { withStaged } from "../../base/files/staging.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import type { Transaction } from "../change/transaction.ts";
import { folderOf, installedForm } from "./installed.ts";
import { prepareFolders } from "./layout.ts";
import type { Slot } from "./slots.ts";
import { moveToTrash } from "./trash.ts";

/** Swaps a snapshot in. What was there, if anything, goes to the trash. */
export async function replaceFolder(
  transaction: Transaction,
  slot: Slot,
  snapshot: Snapshot,
  addOriginFile: (staged: string) => void,
): Promise<TrashEntry | null> {
  if (slot.inPlace) {
    throw new Refusal(
      "local-edits",
      `${slot.location} is your own, and Plugseal never replaces it.`,
      suggest("Undo what changed, or enable it as it is. See the changes.", "review", slot),
    );
  }
  const isThere = slot.present && slot.lentFrom === undefined;
  // From here on the worktree has a folder of its own.
  slot.lentFrom = undefined;
  const folder = folderOf(transaction.workspace, slot);
  const parent = await prepareFolders(transaction.workspace, slot);
  return withStaged(parent, installedForm(snapshot, slot), "writable", async (staged) => {
    addOriginFile(staged);
    const trash = isThere ? await moveToTrash(transaction, slot, "replaced") : null;
    transaction.log.note({ kind: "placed", staged, path: folder, digest: snapshot.digest });
    rename(staged, folder);
    return trash;
  });
}
