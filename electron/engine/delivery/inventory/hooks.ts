import { AGENT_IDS } from "../../../../shared/delivery.ts";
import type { UnmanagedHook, Unreadable } from "../../../../shared/inventory.ts";
import { isObject } from "../../../../shared/json-object.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { sameValue } from "../../base/config/values.ts";
import { realTarget } from "../../base/files/real-target.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { shownPath } from "../destinations.ts";
import { heldElsewhere } from "../holders.ts";
import { agentFiles } from "./agent-files.ts";
import { secretSpans } from "./secret-spans.ts";

const MAX_ACTION_LENGTH = 2000;
const SPOT = { place: "command-line", name: "command", field: "command" } as const;

/** An entry is a group of hooks under a matcher, or one hook. */
function actionsOf(entry: unknown): string[] {
  const hooks = isObject(entry) && Array.isArray(entry.hooks) ? entry.hooks : [entry];
  return hooks
    .map((hook) => isObject(hook) && (hook.command ?? hook.url ?? hook.prompt))
    .filter((action) => typeof action === "string");
}

function shownAction(action: string): string | undefined {
  if (secretSpans(action, SPOT).length > 0) {
    return undefined;
  }
  return action.length > MAX_ACTION_LENGTH ? `${action.slice(0, MAX_ACTION_LENGTH)}…` : action;
}

/** The hooks in the agents' own settings that Plugseal did not put there. */
export function readHooks(workspace: Workspace, unreadable: Unreadable[]): UnmanagedHook[] {
  const owned = [...readDeliveries(workspace).entries, ...heldElsewhere(workspace)];
  const isOwned = (file: string, value: unknown): boolean =>
    owned.some(
      ({ file: its, receipt: { entry } }) =>
        its === file && "value" in entry && sameValue(entry.value, value),
    );
  return AGENT_IDS.flatMap((agent) => {
    const { hooks, sharedHooks } = ADAPTERS[agent].places(workspace);
    const { read, faults } = agentFiles(workspace, agent);
    const files = [sharedHooks, hooks].filter((file) => file !== undefined);
    const found = files.flatMap((file) => {
      const real = realTarget(file) ?? file;
      const place = { path: shownPath(workspace, file), agents: [agent] };
      return Object.entries(read(file, "json", "hooks")).flatMap(([event, entries]) =>
        (Array.isArray(entries) ? entries : [])
          .filter((entry) => !isOwned(real, entry))
          .flatMap(actionsOf)
          .map((action) => ({ ...place, event, action: shownAction(action) })),
      );
    });
    unreadable.push(...faults);
    return found;
  });
}
