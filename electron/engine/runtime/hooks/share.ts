import { isGuarded } from "../../agents/events.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { GATEWAY, GATEWAY_PREFIX } from "../../agents/tool-names.ts";
import { type ConfigEntry, type EntryState, inspectEntry } from "../../base/config/entry.ts";
import { readConfig } from "../../base/config/file.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { personalWorkspace, type Workspace } from "../../base/workspace.ts";
import { inheritedFrom } from "../../delivery/main-checkout.ts";
import { goesToRelay } from "../../delivery/relays-in-force.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { ledgerKey, readLedger } from "../../state/ledger.ts";
import { isCommand } from "../../trust/hook-terms.ts";
import { switchedOffIn } from "../../trust/namesakes.ts";
import { textIn } from "./event.ts";
import { type HookCall, hasOwnCopy, projectOf, type Selected, selectHooks } from "./select.ts";

/** In doubt the answer is no, because a guard had better run twice than not at all. */
function unlessUnreadable(question: () => boolean): boolean {
  try {
    return question();
  } catch (error) {
    expectedFailure(error);
    return false;
  }
}

/** Whether the agent's config holds this workspace's entry for the event right now. */
function isRegistered(workspace: Workspace, { agent, event }: HookCall): boolean {
  return readDeliveries(inheritedFrom(workspace, agent) ?? workspace).entries.some(
    ({ kind, agents, receipt, receipt: { entry } }) =>
      kind === "hook" &&
      agents.includes(agent) &&
      entry.type === "json-item" &&
      entry.path.at(-1) === event.name &&
      inspectEntry(readConfig(entry.file), entry, receipt) === "ours",
  );
}

/** A guard is left to another entry only if the agent is sure to run that one. */
function isRunElsewhere(hook: Selected, call: HookCall): boolean {
  const isGuard = isGuarded(call.event.name);
  if (!call.workspace.personal) {
    const mayBeSkipped = isGuard && ADAPTERS[call.agent].hooks?.trustStep !== undefined;
    return (
      hasOwnCopy(selectHooks(call), hook) ||
      (!mayBeSkipped && isRegistered(personalWorkspace(), call))
    );
  }
  // The agent may have started in another folder, and so never loaded this project's entry.
  if (isGuard) {
    return false;
  }
  const project = { ...call, workspace: projectOf(call.event) };
  return (
    switchedOffIn(project.workspace).has(ledgerKey(hook.record)) ||
    (hasOwnCopy(selectHooks(project), hook) && isRegistered(project.workspace, call))
  );
}

/** What has the gateway's name in each of the places where the agent looks for servers. */
function namesakes(workspaces: Workspace[], { agent }: HookCall): EntryState[] {
  const states = workspaces.map(readDeliveries);
  const link = states.flatMap(({ links }) => links).find((each) => each.agent === agent);
  // Where both have the entry, it is in Personal's form.
  const written = states.toReversed().flatMap(({ entries }) => entries);
  return workspaces
    .flatMap((workspace) => ADAPTERS[agent].places(workspace, link?.userFolder).mcpConfigs)
    .map(({ file, type, key }) => {
      const path = [...key, GATEWAY];
      const place: ConfigEntry = { file, type, path, value: {} };
      const own = written.find((each) => each.file === file && each.name === path.join("."));
      return inspectEntry(readConfig(file), own?.receipt.entry ?? place, own?.receipt);
    });
}

/**
 * Whether the tool of this event is sure to be the gateway's or a relay's. Its name is not enough:
 * any server can be called `plugseal`, or `plugseal__x`.
 */
function goesToGateway(call: HookCall): boolean {
  const tool = textIn(call.event, "tool_name");
  if (!tool?.startsWith("mcp__")) {
    return false;
  }
  const project = call.workspace.personal ? projectOf(call.event) : call.workspace;
  if (!tool.startsWith(GATEWAY_PREFIX)) {
    return goesToRelay(project, call.agent, tool);
  }
  const [id = ""] = tool.slice(GATEWAY_PREFIX.length).split("__");
  const workspaces = [project, personalWorkspace()];
  const key = ledgerKey({ kind: "plugin", id });
  if (!workspaces.some((workspace) => readLedger(workspace).records.get(key)?.enabled)) {
    return false;
  }
  const states = namesakes(workspaces, call);
  return states.includes("ours") && states.every((state) => state === "ours" || state === "absent");
}

/**
 * With Personal and a project both linked, the agent sends an event twice, and each entry runs
 * its own workspace's hooks. A hook that both have approved runs as the project's. On a call of the
 * gateway, all but commands are left to the gateway, which runs them whoever calls it.
 */
export function shareOf(call: HookCall, selected: Selected[]): Selected[] {
  const commands = selected.filter(isCommand);
  const isLeft = commands.length < selected.length && unlessUnreadable(() => goesToGateway(call));
  return (isLeft ? commands : selected).filter(
    (hook) => !hook.workspace.personal || !unlessUnreadable(() => isRunElsewhere(hook, call)),
  );
}

/** Whether the agent is running other hooks on this event through a second entry, side by side. */
export function hasRivalEntry(call: HookCall): boolean {
  const other = call.workspace.personal ? projectOf(call.event) : personalWorkspace();
  if (other.root === call.workspace.root || !isRegistered(other, call)) {
    return false;
  }
  const theirs = selectHooks({ ...call, workspace: other });
  return theirs.some(({ workspace }) => workspace.root === other.root);
}
