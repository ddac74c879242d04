import type { HookEffect, HookSubject, InputType } from "../../../../shared/local-tool.ts";

interface Event {
  /** Completes "Runs …". */
  when: string;
  /** Besides `observe`. */
  effects: HookEffect[];
}

interface EventField {
  type: InputType;
  subjects: HookSubject[];
}

/** By `subject/phase`. */
export const EVENTS: ReadonlyMap<string, Event> = new Map<string, Event>([
  ["session/end", { when: "when a session ends", effects: [] }],
  ["user_prompt/before", { when: "before each prompt", effects: ["add_context", "allow_deny"] }],
  [
    "tool_call/before",
    { when: "before a tool call", effects: ["add_context", "allow_deny", "rewrite_input"] },
  ],
  ["tool_call/after", { when: "after a tool call", effects: ["add_context", "replace_output"] }],
  [
    "workflow/completion_attempt",
    { when: "when your agent is about to stop", effects: ["continue_workflow"] },
  ],
]);

const ALL: HookSubject[] = ["session", "user_prompt", "tool_call", "workflow"];

export const FIELDS: ReadonlyMap<string, EventField> = new Map<string, EventField>([
  ["session.id", { type: "string", subjects: ALL }],
  ["session.cwd", { type: "path", subjects: ALL }],
  ["actor.id", { type: "string", subjects: ALL }],
  ["actor.kind", { type: "string", subjects: ALL }],
  [
    "session.permission_mode",
    { type: "string", subjects: ["user_prompt", "tool_call", "workflow"] },
  ],
  ["transcript.path", { type: "path", subjects: ["session", "workflow"] }],
  ["session.end_reason", { type: "string", subjects: ["session"] }],
  ["prompt.text", { type: "string", subjects: ["user_prompt"] }],
  ["tool.call_id", { type: "string", subjects: ["tool_call"] }],
  ["tool.name", { type: "string", subjects: ["tool_call"] }],
  ["workflow.already_continued", { type: "boolean", subjects: ["workflow"] }],
  ["workflow.last_message", { type: "string", subjects: ["workflow"] }],
]);
