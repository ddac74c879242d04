import type { WorkspaceInventory } from "../../../shared/ipc-results.ts";
import { servedIn, type Workspace } from "../base/workspace.ts";
import { listAdopted, listUnmanaged } from "../delivery/inventory/list.ts";

/** What the agents load without Plugseal. */
export async function inventoryOf(workspace: Workspace): Promise<WorkspaceInventory> {
  const adopted = listAdopted(workspace);
  return { ...(await listUnmanaged(workspace)), adopted, personal: workspace.personal };
}

/** A project's and Personal's, since its agents load both. An empty one is left out. */
export async function inventoriesFor(workspace: Workspace): Promise<WorkspaceInventory[]> {
  const inventories = await Promise.all(servedIn(workspace).map(inventoryOf));
  return inventories.filter(
    ({ items, hooks, unreadable, adopted }) =>
      [items, hooks, unreadable, adopted].flat().length > 0,
  );
}
