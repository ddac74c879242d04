import { ADAPTERS } from "../../agents/table.ts";
import { GATEWAY, GATEWAY_PREFIX } from "../../agents/tool-names.ts";
import { type ConfigEntry, type EntryState, inspectEntry } from "../../base/config/entry.ts";
import { readConfig } from "../../base/config/file.ts";
import { personalWorkspace, type Workspace } from "../../base/workspace.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { ledgerKey, readLedger } from "../../state/ledger.ts";
import { textIn } from "./event.ts";
import { type HookCall, projectOf } from "./select.ts";

/** What has the gateway's name in each of the places where the agent looks for servers. */
function namesakes(workspace: Workspace, { agent }: HookCall): EntryState[] {
  const { links, entries } = readDeliveries(workspace);
  const userFolder = links.find((link) => link.agent === agent)?.userFolder;
  const receipt = entries.find(
    ({ kind, agents }) => kind === "gateway" && agents.includes(agent),
  )?.receipt;
  return ADAPTERS[agent].places(workspace, userFolder).mcpConfigs.map(({ file, type, key }) => {
    const place: ConfigEntry = { file, type, path: [...key, GATEWAY], value: {} };
    const own = receipt?.entry.file === file ? receipt : undefined;
    return inspectEntry(readConfig(file), own?.entry ?? place, own);
  });
}

/**
 * Whether the tool of this event is sure to be the gateway's. Its name is not enough: any server
 * can be called `plugseal`, or `plugseal__x`.
 */
export function goesToGateway(call: HookCall): boolean {
  const tool = textIn(call.event, "tool_name");
  if (!tool?.startsWith(GATEWAY_PREFIX)) {
    return false;
  }
  const [id = ""] = tool.slice(GATEWAY_PREFIX.length).split("__");
  const project = call.workspace.personal ? projectOf(call.event) : call.workspace;
  const workspaces = [project, personalWorkspace()];
  const key = ledgerKey({ kind: "plugin", id });
  if (!workspaces.some((workspace) => readLedger(workspace).records.get(key)?.enabled)) {
    return false;
  }
  const states = workspaces.flatMap((workspace) => namesakes(workspace, call));
  return states.includes("ours") && states.every((state) => state === "ours" || state === "absent");
}
