import type { Outcome } from "../../shared/ipc-bridge.ts";
import type { AppState, WorkspaceInventory } from "../../shared/ipc-results.ts";
import { call } from "../state/bridge.ts";
import { type Reply, useReply } from "../state/use-reply.ts";

function getInventories(): Promise<Outcome<WorkspaceInventory[]>> {
  return call("getInventories", {});
}

export function useInventories(state: AppState): Reply<WorkspaceInventory[]> {
  return useReply(getInventories, state);
}
