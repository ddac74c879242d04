import { type HookContribution, runsInBackground } from "../../../shared/hook.ts";
import type { HookPhase, HookSubject, ToolHook } from "../../../shared/local-tool.ts";
import type { HookPoint, ProgramHook } from "../../../shared/program.ts";
import { isGuarded, rulesOf } from "../agents/events.ts";
import type { HookTerms } from "../state/ledger-schema.ts";

/** Every kind of contribution that the dispatcher runs. */
export type AnyHook = HookContribution | (ProgramHook & { point: HookPoint }) | ToolHook;

export const DEFAULT_PRIORITY = 100;

const POINT_EVENTS: Record<HookPoint, [string, ...string[]]> = {
  session_start: ["SessionStart"],
  session_end: ["SessionEnd"],
  chat_message: ["UserPromptSubmit"],
  tool_execute_before: ["PreToolUse"],
  tool_execute_after: ["PostToolUse", "PostToolUseFailure"],
  error_handle: ["PostToolUseFailure", "StopFailure"],
};

const SUBJECT_EVENTS: Record<HookSubject, string> = {
  session: "SessionEnd",
  user_prompt: "UserPromptSubmit",
  tool_call: "PreToolUse",
  workflow: "Stop",
};

type Trigger = Omit<HookTerms, "order" | "failOpen" | "agentRules" | "mayGrant">;

function eventAt(subject: HookSubject, phase: HookPhase): string {
  return phase === "after" ? "PostToolUse" : SUBJECT_EVENTS[subject];
}

/** When a hook runs, as the ledger keeps it. */
export function triggerOf(hook: AnyHook): Trigger {
  if (hook.kind === "hook") {
    const { event, matcher, type } = hook;
    const handler = type === "command" ? undefined : type;
    return { event, matcher, handler, background: runsInBackground(hook) || undefined };
  }
  if (hook.kind === "tool-hook") {
    const { subject, phase, effect, toolNames, failurePolicy, errorVisibility } = hook;
    const toolHook = { effect, toolNames, failurePolicy, errorVisibility };
    return { event: eventAt(subject, phase), toolHook };
  }
  const { point, pattern, priority } = hook;
  return { event: POINT_EVENTS[point][0], point, pattern, priority };
}

/** A command was written for an agent's own events. Any other hook also sees Plugseal's calls. */
export function isCommand({ point, toolHook }: Trigger): boolean {
  return point === undefined && toolHook === undefined;
}

export function eventsFor({ event, point, toolHook }: Trigger): string[] {
  // A call that failed has no output to replace.
  if (event === "PostToolUse" && toolHook !== undefined && toolHook.effect !== "replace_output") {
    return POINT_EVENTS.tool_execute_after;
  }
  return point === undefined ? [event] : POINT_EVENTS[point];
}

/** An agent's session cannot be refused, but one of Plugseal's own can. */
export function isGuard({ event, point, toolHook, background }: Trigger): boolean {
  if (toolHook !== undefined) {
    return toolHook.failurePolicy === "fail_closed";
  }
  return (isGuarded(event) && !background) || point === "session_start";
}

/** A model's verdict is only ever a no or nothing, and a background hook is not meant to decide. */
export function canGrant(trigger: Trigger): boolean {
  const { event, handler, background } = trigger;
  const isHeard = handler !== "prompt" && handler !== "agent" && !background;
  return isCommand(trigger) && isHeard && rulesOf(event).grants === true;
}

/** Equal for hooks of a plugin that Claude Code runs once for an event, if their terms are too. */
export function samenessOf(hook: HookContribution, terms: HookTerms): string {
  const { name, matcher, declaredAt, timeoutSeconds, statusMessage, ...action } = hook;
  const { failOpen, agentRules, mayGrant } = terms;
  return JSON.stringify([action, failOpen, agentRules, mayGrant]);
}

/** Whether Plugseal starts it, and so can see it fail. */
export function isWatched({ handler }: Trigger): boolean {
  return handler === undefined || handler === "http";
}

/** Whether its event is blocked when Plugseal cannot start it. A stop never is, or none could end. */
export function blocksUnstarted(terms: HookTerms): boolean {
  const isWaived = terms.failOpen && !terms.agentRules;
  return isGuard(terms) && !isWaived && rulesOf(terms.event).denial === "refuses";
}
