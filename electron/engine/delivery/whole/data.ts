import { lstatSync, mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { exists } from "../../base/files/exists.ts";
import { copyTree, moveTree } from "../../base/files/move.ts";
import { realTarget } from "../../base/files/real-target.ts";
import { removeFile, retryWhileHeld } from "../../base/files/retry.ts";
import type { Workspace } from "../../base/workspace.ts";
import { slugId } from "../../formats/id.ts";
import { dataPath } from "../../state/data-path.ts";
import { readLedger } from "../../state/ledger.ts";
import { trashPlaceFor } from "../../state/workspace/trash.ts";
import { linkData } from "./data-folder.ts";
import { getsWhole, pluginDataFolder } from "./names.ts";

/** Adopted from Claude Code and another agent, it brought two sets of data, and each may go back. */
export function keepsDataApart(workspace: Workspace, id: string): boolean {
  const records = [...readLedger(workspace).records.values()];
  const from = records.find((each) => each.kind === "plugin" && each.id === id)?.adoptedFrom ?? [];
  return new Set(from.map(({ agent }) => getsWhole(agent, { kind: "plugin" }))).size > 1;
}

/** What `to` has already stays as it is. */
function copyMissing(from: string, to: string): void {
  mkdirSync(to, { recursive: true, mode: 0o700 });
  for (const name of exists(from) ? readdirSync(from) : []) {
    const [source, target] = [join(from, name), join(to, name)];
    if (!exists(target)) {
      copyTree(source, target);
    } else if (lstatSync(source).isDirectory() && lstatSync(target).isDirectory()) {
      copyMissing(source, target);
    }
  }
}

/** Moves what a plugin saved in Plugseal's folder to Claude Code's, and leaves a link to that. */
export async function handOverData(
  workspace: Workspace,
  id: string,
  userFolder: string,
): Promise<void> {
  const own = dataPath({ workspace, id });
  const shared = pluginDataFolder(workspace, id, userFolder);
  const [from = own, to = shared] = [own, shared].map(realTarget);
  if (!exists(own) || from === to) {
    return;
  }
  if (lstatSync(own).isSymbolicLink()) {
    // The folder that it leads to is another's, and stays.
    copyMissing(from, to);
    removeFile(own);
  } else if (readdirSync(own).length === 0) {
    retryWhileHeld(() => rmdirSync(own));
  } else if (exists(to)) {
    copyMissing(from, to);
    await moveTree(
      own,
      await trashPlaceFor(workspace, slugId(`data-${id}`), `Earlier data of ${id}`),
    );
  } else {
    mkdirSync(dirname(to), { recursive: true });
    await moveTree(own, to);
  }
  linkData(own, shared);
}
