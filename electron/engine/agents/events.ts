/**
 * What saying no does.
 * - `refuses`: what was about to happen does not.
 * - `prolongs`: the agent keeps working instead of stopping, and marks its next attempt to stop.
 * - `objects`: the agent is told, but a failure must not count, as it would repeat without end.
 */
type Denial = "refuses" | "prolongs" | "objects";

interface EventRules {
  denial?: Denial;
  /** The field that matchers are tried on. Without one, they are ignored. */
  subject?: string;
  /** Whether a hook can add to the model's context, and whether plain output counts as that. */
  context?: "json" | "plain";
}

const COMMON_EVENTS = new Map<string, EventRules>([
  ["SessionStart", { subject: "source", context: "plain" }],
  ["UserPromptSubmit", { denial: "refuses", context: "plain" }],
  ["PreToolUse", { denial: "refuses", subject: "tool_name", context: "json" }],
  ["PermissionRequest", { denial: "refuses", subject: "tool_name" }],
  ["PostToolUse", { denial: "objects", subject: "tool_name", context: "json" }],
  ["SubagentStart", { subject: "agent_type", context: "json" }],
  ["SubagentStop", { denial: "prolongs", subject: "agent_type" }],
  ["Stop", { denial: "prolongs" }],
  ["PreCompact", { denial: "objects", subject: "trigger" }],
  ["PostCompact", { subject: "trigger" }],
  ["SessionEnd", { subject: "reason" }],
]);

/** Claude Code's worktree and file events are absent: registering for them changes what it does. */
const EVENTS = new Map<string, EventRules>([
  ...COMMON_EVENTS,
  ["Setup", { subject: "trigger", context: "json" }],
  ["Notification", { subject: "notification_type" }],
  ["PostToolUseFailure", { denial: "objects", subject: "tool_name", context: "json" }],
  ["PermissionDenied", { subject: "tool_name" }],
  ["StopFailure", { subject: "error" }],
  ["TeammateIdle", { denial: "objects" }],
  ["TaskCreated", { denial: "refuses" }],
  ["TaskCompleted", { denial: "objects" }],
  ["InstructionsLoaded", { subject: "load_reason" }],
  ["ConfigChange", { denial: "refuses", subject: "source" }],
  ["CwdChanged", {}],
  ["Elicitation", { denial: "refuses", subject: "mcp_server_name" }],
  ["ElicitationResult", { denial: "refuses", subject: "mcp_server_name" }],
]);

export const COMMON_EVENT_NAMES = [...COMMON_EVENTS.keys()];
export const EVENT_NAMES = [...EVENTS.keys()];

/** What an agent is told to wait. Past it the agent lets the call through, so we answer first. */
export const REGISTERED_SECONDS = 600;
/** For all hooks of an event. It leaves time to end the last one and to answer. */
export const DEADLINE_SECONDS = REGISTERED_SECONDS - 20;

export function rulesOf(event: string): EventRules {
  return EVENTS.get(event) ?? {};
}

/** Whether a hook on this event is a guard, whose failure counts as a no. */
export function isGuarded(event: string): boolean {
  const { denial } = rulesOf(event);
  return denial === "refuses" || denial === "prolongs";
}
