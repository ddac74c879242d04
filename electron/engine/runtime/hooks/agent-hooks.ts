import { agentName } from "../../../../shared/agent-names.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { DEADLINE_SECONDS } from "../../agents/events.ts";
import { runsPlugins } from "../../agents/hooking.ts";
import { ADAPTERS } from "../../agents/table.ts";
import type { Workspace } from "../../base/workspace.ts";
import { noteRefusal } from "../../state/journal/journal.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import type { Programs } from "../programs/programs.ts";
import { canDeny, type Occasion, settleQuestion } from "./answer.ts";
import { type Dispatch, type Outcome, openAfresh, outlivesDrift, runHooks } from "./dispatch.ts";
import { type HookCall, projectOf, type Selected } from "./select.ts";
import { hasRivalEntry, shareOf } from "./share.ts";
import type { Verdict } from "./verdict.ts";

async function programsFor(project: Workspace): Promise<Programs> {
  const { Programs } = await import("../programs/programs.ts");
  const { Served } = await import("../served.ts");
  return new Programs(project, new Served(project));
}

/** Each extension is hashed once for an event. */
function openingOnce(): Dispatch["open"] {
  const opened = new Map<string, Promise<Approved<Sealed>>>();
  return (hook) => {
    const key = [outlivesDrift(hook), refKey(hook.record), hook.workspace.root].join(" ");
    const sealed = opened.get(key) ?? openAfresh(hook);
    opened.set(key, sealed);
    return sealed;
  };
}

/** What was not edited must not go through in place of what was. */
function settleEdit(verdict: Verdict, call: HookCall): Verdict {
  const { edit, ...rest } = verdict;
  // Output is replaced after the fact, when there is nothing left to permit.
  if (edit === undefined || call.event.name === "PostToolUse") {
    return verdict;
  }
  if (call.event.name === "UserPromptSubmit") {
    const denial = `It edited your message, which an agent cannot take from a hook. You can send this instead:\n${edit.prompt}`;
    return { ...rest, denial };
  }
  const asks = ADAPTERS[call.agent].hooks?.asks;
  if (asks && !hasRivalEntry(call)) {
    return { ...verdict, question: "It changed the input of this call." };
  }
  const why = asks
    ? "hooks of another workspace are judging the call as it was"
    : `${agentName(call.agent)} takes a change only together with an approval`;
  const denial = `It changed the input of this call, but ${why}. Make the call again with:\n${JSON.stringify(edit.tool_input)}`;
  return { ...rest, denial };
}

/** Runs this entry's share of the hooks on an agent's event. Guests end with it. */
export async function runAgentHooks(
  call: HookCall,
  selected: Selected[],
  occasion: Occasion,
  deadline: number = DEADLINE_SECONDS * 1000,
): Promise<Outcome> {
  const { agent, event, workspace } = call;
  const project = workspace.personal ? projectOf(event) : workspace;
  let programs: Promise<Programs> | undefined;
  try {
    const outcome = await runHooks(event, shareOf(call, selected), {
      agent,
      project,
      deadline,
      canDeny: canDeny(occasion),
      open: openingOnce(),
      ran: runsPlugins(agent) ? new Set() : undefined,
      settle: (verdict) => settleQuestion(settleEdit(verdict, call), occasion),
      programs: () => {
        programs ??= programsFor(project);
        return programs;
      },
    });
    if (outcome.stopped !== undefined) {
      noteRefusal(outcome.stopped.hook.workspace, "hook", outcome.stopped.refusal);
    }
    return outcome;
  } finally {
    await (await programs)?.close();
  }
}
