import { basename } from "node:path";
import { readState } from "../base/files/read-state.ts";
import type { Workspace } from "../base/workspace.ts";
import { deliveriesPath } from "./deliveries-path.ts";
import type { Deliveries, Link } from "./deliveries-schema.ts";
import validate from "./deliveries-schema.ts?guard";

/** Version 2 only adds to version 1, so that is read as it is, and saved as 2 at the next sync. */
const VERSION = 2;

export function readDeliveriesAt(path: string): Deliveries | undefined {
  const state = readState<Deliveries>(path, { version: VERSION, validate });
  return state && { ...state, version: VERSION };
}

/** None once the state has been saved in a later version. */
export function linksOfVersion1(workspace: Workspace): Link[] {
  const state = readState<Deliveries>(deliveriesPath(workspace), { version: VERSION, validate });
  return state?.version === 1 ? state.links : [];
}

function ownDeliveries(workspace: Workspace): Deliveries {
  return (
    readDeliveriesAt(deliveriesPath(workspace)) ?? {
      version: VERSION,
      workspace: workspace.root,
      links: [],
      copies: [],
      entries: [],
      folders: [],
      offers: [],
    }
  );
}

/**
 * The links of a workspace, which for a worktree are its project's, and all that Plugseal owns in
 * agents' folders, by real path.
 */
export function readDeliveries(workspace: Workspace): Deliveries {
  const { worktree } = workspace;
  const own = ownDeliveries(workspace);
  if (worktree === undefined) {
    return own;
  }
  const { id, project } = worktree;
  const mark = { id, project: basename(project.stateFolder) };
  return { ...own, worktree: mark, links: ownDeliveries(project).links };
}
