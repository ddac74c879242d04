import { existsSync } from "node:fs";
import type { Moment } from "../../agents/checks.ts";
import { HOOKING } from "../../agents/hooking.ts";
import { servedIn, type Workspace } from "../../base/workspace.ts";
import { type Observation, observe } from "../../delivery/check/observe.ts";
import { inheritedFrom } from "../../delivery/main-checkout.ts";
import { logPath } from "../../state/change/log-path.ts";
import { readChecks } from "../../state/checks.ts";
import { hasDeliveries } from "../../state/deliveries-path.ts";
import { type HookCall, projectOf } from "../hooks/select.ts";
import type { Verdict } from "../hooks/verdict.ts";

export interface CheckCall extends HookCall {
  moment: Moment;
  /** Where the agent works. */
  project: Workspace;
}

/** A workspace that needs a sync. It has no observation if its state could not be read. */
export interface Unsettled {
  workspace: Workspace;
  observation?: Observation;
}

/** A sync that is under way has yet to say what it repaired, so it has to be waited for. */
async function look(workspace: Workspace): Promise<Unsettled | "repaired" | "quiet"> {
  try {
    const observation = await observe(workspace);
    const isChanging = existsSync(logPath(workspace));
    const { settled, repairs } = readChecks(workspace);
    if (isChanging || settled !== observation.fingerprint) {
      return { workspace, observation };
    }
    return repairs.length > 0 ? "repaired" : "quiet";
  } catch {
    // The next step meets the same failure, and reports it.
    return { workspace };
  }
}

/** Personal's hook runs in every project, and a project's may run in its worktrees. */
function workplaceOf({ workspace, event }: HookCall): Workspace {
  const here = projectOf(event);
  return workspace.personal || here.worktreeOf === workspace.root ? here : workspace;
}

/** Sees to it that the model gets only approved text. Nearly every call ends here, having hashed. */
export async function checkDeliveries(
  hook: HookCall,
  moment: Moment,
): Promise<Verdict | undefined> {
  const call = { ...hook, moment, project: workplaceOf(hook) };
  // In a worktree, such an agent also loads the main checkout's plugins and skills.
  const takesAll = HOOKING[call.agent].hooks?.inWorktree === "settings";
  const main = takesAll ? inheritedFrom(call.project, call.agent) : undefined;
  const workspaces = [...servedIn(call.project), ...(main ? [main] : [])].filter(hasDeliveries);
  const states = await Promise.all(workspaces.map(look));
  if (states.every((state) => state === "quiet")) {
    // A folder with nothing of its own may be a project that was moved here.
    const isNew = moment === "start" && !hasDeliveries(call.project);
    const asked = isNew && (await import("../hooks/unanswered.ts")).unansweredMove(call.project);
    return asked && asked.message !== undefined ? asked : undefined;
  }
  const unsettled = states.filter((state) => typeof state === "object");
  return (await import("./respond.ts")).respond(call, workspaces, unsettled);
}
