import type { AgentId } from "../../../../shared/delivery.ts";
import { REGISTERED_SECONDS } from "../../agents/events.ts";
import { readSettings } from "../../agents/settings.ts";
import { ADAPTERS } from "../../agents/table.ts";
import type { ConfigEntry } from "../../base/config/entry.ts";
import { valueAt } from "../../base/config/values.ts";
import { realTarget } from "../../base/files/real-target.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import type { WantedEntry } from "../plan-entries.ts";

const VERSION = "version";

/** The version that a file of hooks has to state, unless someone else has stated it there. */
function versionEntry(workspace: Workspace, agent: AgentId, file: string): WantedEntry[] {
  const value = ADAPTERS[agent].checks?.dialect?.version;
  if (value === undefined) {
    return [];
  }
  const isOurs = readDeliveries(workspace).entries.some(
    (entry) => entry.name === VERSION && entry.file === realTarget(file),
  );
  if (!isOurs && valueAt(readSettings(file).value, [VERSION]) !== undefined) {
    return [];
  }
  const entry = { file, type: "json-key" as const, path: [VERSION], value };
  return [{ kind: "hook", name: VERSION, agents: [agent], entry }];
}

/** For an agent that runs the check and no other hook. */
export function checkEntries(
  workspace: Workspace,
  agent: AgentId,
  file: string,
  commandFor: (event: string) => string,
): WantedEntry[] {
  const { checks } = ADAPTERS[agent];
  if (checks?.dialect === undefined) {
    return [];
  }
  const { events, skillTool, dialect } = checks;
  const wanted = (event: string, entry: ConfigEntry): WantedEntry => {
    return { kind: "hook", name: `hooks.${event}`, agents: [agent], entry };
  };
  if (dialect.module !== undefined) {
    const text = dialect.module(commandFor);
    return [
      wanted(events.start, { file, type: "text-block", name: "check", comment: "slashes", text }),
    ];
  }
  const items = Object.values(events).map((event) => {
    const tool = event === events.use ? skillTool : undefined;
    const value = dialect.item?.(commandFor(event), REGISTERED_SECONDS, tool);
    return wanted(event, { file, type: "json-item", path: ["hooks", event], value });
  });
  return [...versionEntry(workspace, agent, file), ...items];
}
