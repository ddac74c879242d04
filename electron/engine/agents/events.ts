export type HookAgent = "claude" | "codex";

/**
 * What saying no does.
 * - `refuses`: what was about to happen does not.
 * - `prolongs`: the agent keeps working instead of stopping, and marks its next attempt to stop.
 * - `objects`: the agent is told, but a failure must not count, as it would repeat without end.
 */
type Denial = "refuses" | "prolongs" | "objects";

export interface EventRules {
  denial?: Denial;
  /** The field that matchers are tried on. Without one, they are ignored. */
  subject?: string;
  /** Whether a hook can add to the model's context, and whether plain output counts as that. */
  context?: "json" | "plain";
  claudeOnly?: true;
}

/** Claude Code's worktree and file events are absent: registering for them changes what it does. */
const EVENTS = new Map<string, EventRules>([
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
  ["Setup", { subject: "trigger", context: "json", claudeOnly: true }],
  ["Notification", { subject: "notification_type", claudeOnly: true }],
  [
    "PostToolUseFailure",
    { denial: "objects", subject: "tool_name", context: "json", claudeOnly: true },
  ],
  ["PermissionDenied", { subject: "tool_name", claudeOnly: true }],
  ["StopFailure", { subject: "error", claudeOnly: true }],
  ["TeammateIdle", { denial: "objects", claudeOnly: true }],
  ["TaskCreated", { denial: "refuses", claudeOnly: true }],
  ["TaskCompleted", { denial: "objects", claudeOnly: true }],
  ["InstructionsLoaded", { subject: "load_reason", claudeOnly: true }],
  ["ConfigChange", { denial: "refuses", subject: "source", claudeOnly: true }],
  ["CwdChanged", { claudeOnly: true }],
  ["Elicitation", { denial: "refuses", subject: "mcp_server_name", claudeOnly: true }],
  ["ElicitationResult", { denial: "refuses", subject: "mcp_server_name", claudeOnly: true }],
]);

/** What an agent is told to wait. Past it the agent lets the call through, so we answer first. */
export const REGISTERED_SECONDS = 600;
/** For all hooks of an event. It leaves time to end the last one and to answer. */
export const DEADLINE_SECONDS = REGISTERED_SECONDS - 20;

export function rulesOf(event: string): EventRules {
  return EVENTS.get(event) ?? {};
}

/** The events on which hooks can run in this agent. */
export function eventsOf(agent: HookAgent): string[] {
  return [...EVENTS.keys()].filter((event) => agent === "claude" || !rulesOf(event).claudeOnly);
}

/** Whether a hook on this event is a guard, whose failure counts as a no. */
export function isGuarded(event: string): boolean {
  const { denial } = rulesOf(event);
  return denial === "refuses" || denial === "prolongs";
}
