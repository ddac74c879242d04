import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { refKey } from "../../../../shared/workspace.ts";
import { exists } from "../../base/files/exists.ts";
import { moveTree } from "../../base/files/move.ts";
import { namesIn } from "../../base/files/names-in.ts";
import type { Workspace } from "../../base/workspace.ts";
import { slugId } from "../../formats/id.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import { BUILT_IN_DATA, keptDataPath, keptDataRoot, keptInTrash } from "../../state/kept-data.ts";
import { readLedger } from "../../state/ledger.ts";
import { readTrash, type Trashed, trashPlaceFor } from "../../state/workspace/trash.ts";

async function trashApart(workspace: Workspace, data: string): Promise<void> {
  const name = basename(data);
  const label = `What ${name.replace("-", ":")} saved in its deliveries`;
  await moveTree(data, await trashPlaceFor(workspace, slugId(`data-${name}`), label));
}

/** A removed extension's data joins it in the trash, so that no later namesake gets its secrets. */
export async function trashRemovedData(workspace: Workspace): Promise<void> {
  const root = keptDataRoot(workspace);
  const owners = [BUILT_IN_DATA, ...[...readLedger(workspace).records.values()].map(refKey)];
  const owned = new Set(owners.map((owner) => keptDataPath(workspace, owner)));
  for (const name of namesIn(root).filter((each) => !owned.has(join(root, each)))) {
    const data = join(root, name);
    const removal = readTrash(workspace).find(
      ({ note }) => note.reason === "removed" && keptDataPath(workspace, refKey(note)) === data,
    );
    const beside = removal && keptInTrash(removal.folder);
    await (beside && !exists(beside) ? moveTree(data, beside) : trashApart(workspace, data));
  }
}

/** The other half of recovering an extension from the trash. Its deliveries get it from there. */
export async function recoverData(
  { workspace, log }: Transaction,
  { folder, note }: Trashed,
): Promise<void> {
  const [from, to] = [keptInTrash(folder), keptDataPath(workspace, refKey(note))];
  if (exists(from)) {
    await (exists(to) && trashApart(workspace, to));
    mkdirSync(keptDataRoot(workspace), { recursive: true, mode: 0o700 });
    log.note({ kind: "untrashed", from, to });
    await moveTree(from, to);
  }
}
