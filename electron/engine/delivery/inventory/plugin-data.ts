import { existsSync, mkdirSync, realpathSync, rmdirSync } from "node:fs";
import { dirname } from "node:path";
import type { AgentId } from "../../../../shared/delivery.ts";
import { exists } from "../../base/files/exists.ts";
import { copyTree, moveTree } from "../../base/files/move.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { realTarget } from "../../base/files/real-target.ts";
import { rename, retryWhileHeld } from "../../base/files/retry.ts";
import { stagingPath } from "../../base/files/staging.ts";
import type { Workspace } from "../../base/workspace.ts";
import { slugId } from "../../formats/id.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import { dataPath } from "../../state/data-path.ts";
import { trashPlaceFor } from "../../state/workspace/trash.ts";
import { getsWhole, pluginDataFolder } from "../whole/names.ts";

/** What Plugseal's copy of a plugin gets as CLAUDE_PLUGIN_DATA in that agent. */
export function managedData(workspace: Workspace, agent: AgentId, id: string): string {
  return getsWhole(agent, { kind: "plugin" })
    ? pluginDataFolder(workspace, id)
    : dataPath({ workspace, id });
}

export function holdsData(folder: string): boolean {
  return existsSync(folder) && namesIn(folder).length > 0;
}

/**
 * Makes `to` a copy of `from`. What `to` held goes to the trash, and the result says where.
 * It is a copy because the agent gives all projects one folder, and deletes it at an uninstall.
 */
export async function copyData(
  { workspace, log }: Transaction,
  id: string,
  from: string,
  to: string,
): Promise<string | undefined> {
  const target = realTarget(to) ?? to;
  const source = realpathSync.native(from);
  if (source === target) {
    return undefined;
  }
  mkdirSync(dirname(target), { recursive: true });
  let trashed: string | undefined;
  if (holdsData(target)) {
    trashed = await trashPlaceFor(workspace, slugId(`data-${id}`), `Earlier data of ${id}`);
    log.note({ kind: "trashed", from: target, to: trashed });
    await moveTree(target, trashed);
  } else if (exists(target)) {
    retryWhileHeld(() => rmdirSync(target));
  }
  const staged = stagingPath(dirname(target));
  log.note({ kind: "moved", from: staged, to: target });
  copyTree(source, staged);
  rename(staged, target);
  return trashed;
}
