import { isAbsolute } from "node:path";
import type { LocalTool, ToolHook } from "../../../../../shared/local-tool.ts";
import { type Approved, approvedTool, type Hook } from "../../../trust/approved.ts";
import { argumentsOf, type InputValues } from "../../local-tools/arguments.ts";
import { runLocalTool } from "../../local-tools/run.ts";
import type { HookEvent } from "../event.ts";
import { matchedName } from "../match.ts";
import type { Turn } from "../runners.ts";
import type { Ended, Verdict } from "../verdict.ts";
import { asHandlerFailure, handlerFailure, replyVerdict } from "./reply.ts";

type Fields = HookEvent["fields"];

const READERS: Record<string, (fields: Fields) => unknown> = {
  "session.id": (fields) => fields.session_id,
  "session.cwd": (fields) => fields.cwd,
  "session.permission_mode": (fields) => fields.permission_mode,
  "session.end_reason": (fields) => fields.reason,
  "actor.id": (fields) => fields.agent_id,
  "actor.kind": (fields) => ((fields.agent_id ?? null) === null ? "root" : "subagent"),
  "transcript.path": (fields) => fields.transcript_path,
  "prompt.text": (fields) => fields.prompt,
  "tool.call_id": (fields) => fields.tool_use_id ?? fields.tool_call_id,
  "tool.name": (fields) => fields.tool_name,
  "workflow.already_continued": (fields) => fields.stop_hook_active,
  "workflow.last_message": (fields) => fields.last_assistant_message,
};

function isPlainPath(text: string): boolean {
  return isAbsolute(text) && !text.split(/[\\/]/).includes("..");
}

/** The inputs that a hook gives its tool. Agents write a field that they lack as null, too. */
function boundValues({ bindings }: ToolHook, tool: LocalTool, fields: Fields): InputValues {
  const values: InputValues = new Map();
  for (const { name, type, required } of tool.inputs) {
    const binding = bindings.find(({ input }) => input === name);
    const value = (binding && READERS[binding.field]?.(fields)) ?? undefined;
    if (value === undefined) {
      if (required) {
        throw handlerFailure("field");
      }
    } else if (typeof value === "object" || (type === "path" && !isPlainPath(String(value)))) {
      throw handlerFailure("other");
    } else {
      values.set(name, String(value));
    }
  }
  return values;
}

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
    const project = turn.host.project.root;
    ended = await runLocalTool(tool, { project, args, input: event.text, limitMs, signal });
  } catch (error) {
    throw asHandlerFailure(error);
  }
  return replyVerdict(contribution.effect, ended);
}
