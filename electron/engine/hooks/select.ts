import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { currentProject, type Workspace } from "../workspace/workspace.ts";
import { type HookApproval, servedHookApprovals } from "./approvals.ts";
import { type HookEvent, textIn } from "./event.ts";
import type { HookAgent } from "./events.ts";
import { suspectCommand, tryMatcher } from "./match.ts";

export interface HookCall {
  agent: HookAgent;
  event: HookEvent;
  /** Whose hooks run, along with Personal's. */
  workspace: Workspace;
  startCheck: boolean;
}

export interface Selected extends HookApproval {
  matcherIsBroken: boolean;
}

/** The agent may have just deleted the folder that it is in. */
export function projectOf(event: HookEvent): Workspace {
  let folder = resolve(textIn(event, "cwd") ?? ".");
  while (!existsSync(folder) && dirname(folder) !== folder) {
    folder = dirname(folder);
  }
  return currentProject(folder);
}

export function selectHooks({ agent, event, workspace }: HookCall): Selected[] {
  return servedHookApprovals(workspace)
    .filter((approval) => approval.event === event.name)
    .flatMap((approval) => {
      const result = tryMatcher(approval.matcher, event, agent);
      return result === "miss" ? [] : [{ ...approval, matcherIsBroken: result === "broken" }];
    });
}

export function checksStart({ event, startCheck }: HookCall): boolean {
  return startCheck && event.name === "SessionStart";
}

/** Most events end here, so this module and its imports have to stay light. */
export function isIdle(call: HookCall, selected: Selected[]): boolean {
  return selected.length === 0 && !checksStart(call) && suspectCommand(call.event) === undefined;
}
