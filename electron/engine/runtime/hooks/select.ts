import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { AgentId } from "../../../../shared/delivery.ts";
import { HOOKING } from "../../agents/hooking.ts";
import { currentProject, type Workspace } from "../../base/workspace.ts";
import { ledgerKey } from "../../state/ledger.ts";
import type { HookTerms } from "../../state/ledger-schema.ts";
import { type HookApproval, servedHookApprovals } from "../../trust/hook-approvals.ts";
import { eventsFor } from "../../trust/hook-terms.ts";
import { type HookEvent, textIn } from "./event.ts";
import { isLeftToAgent } from "./left-to-agent.ts";
import { matchedName, matchesPattern, suspectCommand, tryMatcher } from "./match.ts";

export interface HookCall {
  agent: AgentId;
  event: HookEvent;
  /** Whose hooks run, along with Personal's. */
  workspace: Workspace;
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

function concernsToolHook(
  { effect, toolNames }: NonNullable<HookTerms["toolHook"]>,
  event: HookEvent,
  agent: AgentId | undefined,
): boolean {
  // Of Plugseal's own events it gets the calls. The session that it means is the agent's.
  const isOwnSession = event.session !== undefined;
  const isUnsupported =
    effect === "replace_output" && agent !== undefined && !HOOKING[agent].hooks?.replacesOutput;
  return !isOwnSession && !isUnsupported && matchedName(toolNames, event, agent) !== undefined;
}

function tryHook(
  hook: HookApproval,
  event: HookEvent,
  agent: AgentId | undefined,
): ReturnType<typeof tryMatcher> {
  if (hook.toolHook !== undefined) {
    return concernsToolHook(hook.toolHook, event, agent) ? "match" : "miss";
  }
  if (hook.point !== undefined) {
    return matchesPattern(hook, event, agent) ? "match" : "miss";
  }
  // A command was written for an agent's own events, and gets no others.
  return agent === undefined || hook.handler !== undefined
    ? "miss"
    : tryMatcher(hook.matcher, event, agent);
}

/** Without an agent, the event is one of Plugseal's own. */
export function selectFrom(
  approvals: HookApproval[],
  event: HookEvent,
  agent?: AgentId,
): Selected[] {
  return approvals
    .filter((approval) => eventsFor(approval).includes(event.name))
    .flatMap((approval) => {
      const result = tryHook(approval, event, agent);
      return result === "miss" ? [] : [{ ...approval, matcherIsBroken: result === "broken" }];
    });
}

export function selectHooks({ agent, event, workspace }: HookCall): Selected[] {
  return selectFrom(servedHookApprovals(workspace), event, agent).filter(
    (hook) =>
      !isLeftToAgent(hook, agent, () => (workspace.personal ? projectOf(event) : workspace)),
  );
}

/** Only a copy that this event runs can stand in: the project's may have another matcher. */
export function hasOwnCopy(selected: Selected[], { record, boundary }: Selected): boolean {
  return selected.some(
    (own) =>
      !own.workspace.personal &&
      own.boundary === boundary &&
      ledgerKey(own.record) === ledgerKey(record),
  );
}

/** Most events end here, so this module and its imports have to stay light. */
export function isIdle(call: HookCall, selected: Selected[]): boolean {
  return selected.length === 0 && suspectCommand(call.event) === undefined;
}
