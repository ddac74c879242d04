import { isAbsolute } from "node:path";
import type { LocalTool, ToolHook } from "../../../../../shared/local-tool.ts";
import type { InputValues } from "../../local-tools/arguments.ts";
import type { HookEvent } from "../event.ts";
import { handlerFailure } from "./failures.ts";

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
export function boundValues({ bindings }: ToolHook, tool: LocalTool, fields: Fields): InputValues {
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
