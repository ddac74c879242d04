import type { HookContribution } from "../../../shared/extension.ts";
import type { HookPoint, ProgramHook } from "../../../shared/program.ts";
import type { HookTerms } from "../trust/ledger-schema.ts";
import { isGuarded } from "./events.ts";

/** Every kind of contribution that the dispatcher runs. */
export type AnyHook = HookContribution | (ProgramHook & { point: HookPoint });

export const DEFAULT_PRIORITY = 100;

const POINT_EVENTS: Record<HookPoint, [string, ...string[]]> = {
  session_start: ["SessionStart"],
  session_end: ["SessionEnd"],
  chat_message: ["UserPromptSubmit"],
  tool_execute_before: ["PreToolUse"],
  tool_execute_after: ["PostToolUse", "PostToolUseFailure"],
  error_handle: ["PostToolUseFailure", "StopFailure"],
};

type Trigger = Omit<HookTerms, "order" | "failOpen">;

/** When a hook runs, as the ledger keeps it. */
export function triggerOf(hook: AnyHook): Trigger {
  if (hook.kind === "hook") {
    return { event: hook.event, matcher: hook.matcher };
  }
  const { point, pattern, priority } = hook;
  return { event: POINT_EVENTS[point][0], point, pattern, priority };
}

export function eventsFor({ event, point }: Trigger): string[] {
  return point === undefined ? [event] : POINT_EVENTS[point];
}

/** An agent's session cannot be refused, but one of Plugseal's own can. */
export function isGuard({ event, point }: Trigger): boolean {
  return isGuarded(event) || point === "session_start";
}
