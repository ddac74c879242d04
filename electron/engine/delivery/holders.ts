import { expectedFailure } from "../base/files/system-error.ts";
import { personalWorkspace, type Workspace } from "../base/workspace.ts";
import { readDeliveriesAt } from "../state/deliveries.ts";
import { allDeliveriesPaths, deliveriesPath } from "../state/deliveries-path.ts";
import type { OwnedEntry } from "../state/deliveries-schema.ts";

/** An entry in one of the user's own configs, which several workspaces may need. */
export interface HeldEntry extends OwnedEntry {
  personal: boolean;
}

/** A state file that cannot be read is reported in its own workspace. */
function entriesAt(path: string): OwnedEntry[] {
  try {
    return readDeliveriesAt(path)?.entries ?? [];
  } catch (error) {
    expectedFailure(error);
    return [];
  }
}

/** What the other workspaces have in agents' configs, Personal's first. */
export function heldElsewhere(workspace: Workspace): HeldEntry[] {
  const personal = deliveriesPath(personalWorkspace());
  return [...new Set([personal, ...allDeliveriesPaths(workspace.home)])]
    .filter((path) => path !== deliveriesPath(workspace))
    .flatMap((path) => entriesAt(path).map((entry) => ({ ...entry, personal: path === personal })))
    .filter(({ kind }) => kind !== "exclude");
}
