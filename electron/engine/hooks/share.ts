import { inspectEntry } from "../delivery/config/entry.ts";
import { readConfig } from "../delivery/config/file.ts";
import { readDeliveries } from "../delivery/deliveries.ts";
import { expectedFailure } from "../files/system-error.ts";
import { ledgerKey } from "../trust/ledger.ts";
import { personalWorkspace, type Workspace } from "../workspace/workspace.ts";
import { type HookApproval, hookApprovals } from "./approvals.ts";
import { type HookCall, projectOf, type Selected } from "./select.ts";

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

function hasOwnCopy(project: Workspace, { record, boundary }: HookApproval): boolean {
  return hookApprovals(project).some(
    (own) => own.boundary === boundary && ledgerKey(own.record) === ledgerKey(record),
  );
}

function isRunElsewhere(hook: Selected, call: HookCall): boolean {
  if (!call.workspace.personal) {
    return hasOwnCopy(call.workspace, hook) || isRegistered(personalWorkspace(), call);
  }
  const project = projectOf(call.event);
  return !project.personal && hasOwnCopy(project, hook) && isRegistered(project, call);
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
