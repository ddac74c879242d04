import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exists } from "../base/files/exists.ts";
import { moveTree } from "../base/files/move.ts";
import { namesIn } from "../base/files/names-in.ts";
import { removeFile } from "../base/files/retry.ts";
import { removeTree } from "../base/files/staging.ts";
import type { Workspace } from "../base/workspace.ts";
import { clearedMark } from "./cleared-mark.ts";
import { allRecordsAt } from "./ledger.ts";
import { sealedNames } from "./store.ts";
import { readAllTrash, trashPlaceFor } from "./workspace/trash.ts";

const TRASH_ID = "sealed-copies";

/** The names in the store that the ledger in this folder needs. */
export function copiesNamedBy(home: string, stateFolder: string): string[] {
  return sealedNames(home, allRecordsAt(join(stateFolder, "ledger.json")));
}

/** Comes before anything is cleared, so that a return puts back even half a clearing. */
export function markCleared(workspace: Workspace): void {
  writeFileSync(clearedMark(workspace), "");
}

export function unmarkCleared(workspace: Workspace): void {
  removeFile(clearedMark(workspace));
}

export async function trashSealed(workspace: Workspace, names: string[]): Promise<void> {
  const label = `Sealed copies of ${workspace.name}, which is gone`;
  const place = await trashPlaceFor(workspace, TRASH_ID, label);
  mkdirSync(place, { recursive: true });
  for (const name of names) {
    await moveTree(join(workspace.home, "store", name), join(place, name));
  }
}

/** Any project's will do, since a sealed copy is hashed at every use. */
export async function untrashSealed({ home, stateFolder }: Workspace): Promise<void> {
  const needed = new Set(copiesNamedBy(home, stateFolder));
  for (const { folder, files } of readAllTrash(home).filter(({ note }) => note.id === TRASH_ID)) {
    for (const name of namesIn(files).filter((each) => needed.has(each))) {
      if (!exists(join(home, "store", name))) {
        await moveTree(join(files, name), join(home, "store", name));
      }
    }
    if (namesIn(files).length === 0) {
      removeTree(folder);
    }
  }
}
