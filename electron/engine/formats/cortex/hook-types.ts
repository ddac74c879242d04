import type { HookPoint } from "../../../../shared/program.ts";

/** What a hook sees and may do, at each point that Plugseal fires. */
export const HOOK_POWERS: Record<HookPoint, string> = {
  session_start: "Runs when a session starts, and may deny it.",
  session_end: "Runs when a session ends, and can change nothing.",
  chat_message: "Sees each message that you send your agent, and may deny or rewrite it.",
  tool_execute_before:
    "Sees tool calls and their arguments before they run, and may deny a call or rewrite its input.",
  tool_execute_after: "Sees the output of tool calls, and cannot change it.",
  error_handle: "Sees error messages, and can change nothing.",
};

/** The format knows these, and nothing fires them. */
const UNFIRED = [
  "permission_ask",
  "prompt_inject",
  "ai_response_before",
  "ai_response_stream",
  "ai_response_after",
  "file_operation_before",
  "file_operation_after",
  "file_edited",
  "command_execute_before",
  "command_execute_after",
  "input_intercept",
  "config_changed",
  "model_changed",
  "workspace_changed",
  "clipboard_copy",
  "clipboard_paste",
  "ui_render",
  "widget_register",
  "key_binding",
  "theme_override",
  "layout_customize",
  "modal_inject",
  "toast_show",
  "tui_event_subscribe",
  "tui_event_dispatch",
  "custom_event_emit",
  "event_intercept",
  "animation_frame",
  "focus_change",
];

export const HOOK_POINTS = Object.keys(HOOK_POWERS) as HookPoint[];

export const HOOK_TYPES: string[] = [...HOOK_POINTS, ...UNFIRED];
