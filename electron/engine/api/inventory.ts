import type { WorkspaceInventory } from "../../../shared/ipc-results.ts";
import type { Workspace } from "../base/workspace.ts";
import { listUnmanaged } from "../delivery/inventory/list.ts";

/** What the agents load without Plugseal. */
export async function inventoryOf(workspace: Workspace): Promise<WorkspaceInventory> {
  return { ...(await listUnmanaged(workspace)), personal: workspace.personal };
}
