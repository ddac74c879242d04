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
  /** Whether a hook can say yes in the user's place. */
  grants?: boolean;
}

const COMMON_EVENTS = new Map<string, EventRules>([
  ["SessionStart", { subject: "source", context: "plain" }],
  ["UserPromptSubmit", { denial: "refuses", context: "plain" }],
  ["PreToolUse", { denial: "refuses", subject: "tool_name", context: "json", grants: true }],
  ["PermissionRequest", { denial: "refuses", subject: "tool_name", grants: true }],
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
  ["UserPromptExpansion", { denial: "refuses", subject: "command_name", context: "plain" }],
  ["Elicitation", { denial: "refuses", subject: "mcp_server_name", grants: true }],
  ["ElicitationResult", { denial: "refuses", subject: "mcp_server_name", grants: true }],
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

const DENIED_ONLY_BY_STATUS = ["TaskCreated", "TaskCompleted", "TeammateIdle"];

/** A no as JSON, where the event has one. PowerShell turns exit status 2 into 1, which is no denial. */
export function denialOutput(event: string, reason: string): object | undefined {
  const specific = (fields: object): object => ({
    hookSpecificOutput: { hookEventName: event, ...fields },
  });
  switch (event) {
    case "PreToolUse":
      return specific({ permissionDecision: "deny", permissionDecisionReason: reason });
    case "PermissionRequest":
      return specific({ decision: { behavior: "deny", message: reason } });
    case "Elicitation":
    case "ElicitationResult":
      return { ...specific({ action: "decline" }), systemMessage: reason };
    default:
      return DENIED_ONLY_BY_STATUS.includes(event) ? undefined : { decision: "block", reason };
  }
}
