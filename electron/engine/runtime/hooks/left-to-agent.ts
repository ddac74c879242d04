import type { AgentId } from "../../../../shared/delivery.ts";
import { runsPlugins } from "../../agents/hooking.ts";
import { sleepSync } from "../../base/sleep-sync.ts";
import type { Workspace } from "../../base/workspace.ts";
import { hasLoaded, isHandingOver } from "../../delivery/handover-marks.ts";
import { hasWholePlugins } from "../../delivery/live-hooks.ts";
import type { HookApproval } from "../../trust/hook-approvals.ts";
import { isCommand } from "../../trust/hook-terms.ts";

/** From the start of this process. The agent starts the plugin's own hook at the same moment. */
const MARKED_WITHIN_MS = 400;
const RETRY_MS = 10;

function comesTrue(question: () => boolean): boolean {
  while (!question()) {
    if (performance.now() > MARKED_WITHIN_MS) {
      return false;
    }
    sleepSync(RETRY_MS);
  }
  return true;
}

/**
 * An agent that has a workspace's plugins runs their vendor hooks itself. During a handover that
 * has to be known of the session, because a guard had better run twice than not at all.
 */
export function isLeftToAgent(
  hook: HookApproval,
  agent: AgentId,
  project: () => Workspace,
): boolean {
  const { workspace, record } = hook;
  if (!(isCommand(hook) && runsPlugins(agent) && hasWholePlugins(workspace))) {
    return false;
  }
  if (!isHandingOver(workspace)) {
    return true;
  }
  // A project's plugin loads in place of Personal's with the same id.
  const sources = workspace.personal ? [workspace, project()] : [workspace];
  return comesTrue(() => sources.some((source) => hasLoaded(source, record.id)));
}
