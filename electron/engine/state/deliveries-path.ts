import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../base/files/names-in.ts";
import { holderOf } from "../base/kin.ts";
import type { Workspace } from "../base/workspace.ts";

const FILE = "deliveries.json";

export function deliveriesPath(workspace: Workspace): string {
  return join(workspace.stateFolder, FILE);
}

/** False until an agent is linked, so that callers need not load the rest of delivery. */
export function hasDeliveries(workspace: Workspace): boolean {
  return [workspace, holderOf(workspace)].some((each) => existsSync(deliveriesPath(each)));
}

/** The state files of all workspaces in which an agent is linked. */
export function allDeliveriesPaths(home: string): string[] {
  const parent = join(home, "workspaces");
  const folders = namesIn(parent);
  return folders.map((folder) => join(parent, folder, FILE)).filter((path) => existsSync(path));
}
