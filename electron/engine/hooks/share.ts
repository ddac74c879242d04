import { inspectEntry } from "../delivery/config/entry.ts";
import { readConfig } from "../delivery/config/file.ts";
import { readDeliveries } from "../delivery/deliveries.ts";
import { expectedFailure } from "../files/system-error.ts";
import { ledgerKey } from "../trust/ledger.ts";
import { personalWorkspace, type Workspace } from "../workspace/workspace.ts";
import { isGuarded } from "./events.ts";
import { type HookCall, projectOf, type Selected, selectHooks } from "./select.ts";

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
  return readDeliveries(workspace).entries.some(
    ({ kind, agents, receipt, receipt: { entry } }) =>
      kind === "hook" &&
      agents.includes(agent) &&
      entry.type === "json-item" &&
      entry.path.at(-1) === event.name &&
      inspectEntry(readConfig(entry.file), entry, receipt) === "ours",
  );
}

/** Only a copy that this event runs can stand in: the project's may have another matcher. */
function hasOwnCopy(project: HookCall, { record, boundary }: Selected): boolean {
  return selectHooks(project).some(
    (own) =>
      !own.workspace.personal &&
      own.boundary === boundary &&
      ledgerKey(own.record) === ledgerKey(record),
  );
}

/** A guard is left to another entry only if the agent is sure to run that one. */
function isRunElsewhere(hook: Selected, call: HookCall): boolean {
  const isGuard = isGuarded(call.event.name);
  if (!call.workspace.personal) {
    // Codex skips an entry until the user has trusted it.
    const mayBeSkipped = isGuard && call.agent === "codex";
    return hasOwnCopy(call, hook) || (!mayBeSkipped && isRegistered(personalWorkspace(), call));
  }
  // The agent may have started in another folder, and so never loaded this project's entry.
  if (isGuard) {
    return false;
  }
  const project = { ...call, workspace: projectOf(call.event) };
  return hasOwnCopy(project, hook) && isRegistered(project.workspace, call);
}

/**
 * With Personal and a project both linked, the agent sends an event twice, and each entry runs
 * its own workspace's hooks. A hook that both have approved runs as the project's.
 */
export function shareOf(call: HookCall, selected: Selected[]): Selected[] {
  return selected.filter(
    (hook) => !hook.workspace.personal || !unlessUnreadable(() => isRunElsewhere(hook, call)),
  );
}
