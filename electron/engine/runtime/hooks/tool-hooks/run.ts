import type { ToolHook } from "../../../../../shared/local-tool.ts";
import { type Approved, approvedTool, type Hook } from "../../../trust/approved.ts";
import { argumentsOf } from "../../local-tools/arguments.ts";
import { runLocalTool } from "../../local-tools/run.ts";
import type { HookEvent } from "../event.ts";
import { matchedName } from "../match.ts";
import type { Turn } from "../runners.ts";
import type { Ended, Verdict } from "../verdict.ts";
import { boundValues } from "./bindings.ts";
import { asHandlerFailure } from "./failures.ts";
import { replyVerdict } from "./reply.ts";

/** A handler was written for an agent's events, so a call of Plugseal's own gets the same fields. */
function asAgentEvent({ toolNames }: ToolHook, { event, host }: Turn): HookEvent {
  const fields = {
    hook_event_name: event.name,
    cwd: host.project.root,
    permission_mode: "default",
    ...event.ids,
    ...event.fields,
    tool_name: matchedName(toolNames, event, undefined),
  };
  return { ...event, fields, text: JSON.stringify(fields) };
}

/** Runs a hook's tool, with the bound fields as its arguments and the event as its input. */
export async function runToolHook(hook: Approved<Hook<ToolHook>>, turn: Turn): Promise<Verdict> {
  const { sealed, contribution } = hook;
  const { agent, signal } = turn.host;
  const tool = approvedTool(sealed, contribution.tool);
  const event = agent === undefined ? asAgentEvent(contribution, turn) : turn.event;
  const values = boundValues(contribution, tool.contribution, event.fields);
  const limitMs = Math.min(contribution.timeoutMs, turn.limitMs);
  let ended: Ended;
  try {
    const args = argumentsOf(tool.contribution, values);
    ended = await runLocalTool(tool, { args, input: event.text, limitMs, signal });
  } catch (error) {
    throw asHandlerFailure(error);
  }
  return replyVerdict(contribution.effect, ended);
}
