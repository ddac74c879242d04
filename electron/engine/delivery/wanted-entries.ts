import type { AgentId } from "../../../shared/delivery.ts";
import type { Places } from "../agents/adapter.ts";
import { ADAPTERS } from "../agents/table.ts";
import { GATEWAY } from "../agents/tool-names.ts";
import type { ConfigEntry } from "../base/config/entry.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Link, OwnedEntry } from "../state/deliveries-schema.ts";
import { hookRegistrations } from "./hook-registration.ts";
import { launcherPath } from "./launcher.ts";

export interface WantedEntry extends Pick<OwnedEntry, "kind" | "name"> {
  agents: AgentId[];
  entry: ConfigEntry;
}

export function gatewayEntry(workspace: Workspace, agent: AgentId, places: Places): WantedEntry {
  const { file, type, key } = places.gateway;
  // Personal's serves whichever project the agent was started in.
  const args = workspace.personal ? ["serve"] : ["serve", "-C", workspace.root];
  const value = ADAPTERS[agent].serverEntry(launcherPath(workspace.home), args);
  const path = [...key, GATEWAY];
  return {
    kind: "gateway",
    name: path.join("."),
    agents: [agent],
    entry: { file, type, path, value },
  };
}

export function hookEntries(workspace: Workspace, link: Link): WantedEntry[] {
  const { agent, userFolder } = link;
  const file = ADAPTERS[agent].places(workspace, userFolder).hooks;
  if (file === undefined) {
    return [];
  }
  return hookRegistrations(workspace, agent, link).map(({ event, group }) => ({
    kind: "hook",
    name: `hooks.${event}`,
    agents: [agent],
    entry: { file, type: "json-item", path: ["hooks", event], value: group },
  }));
}
