import { agentName } from "../../../shared/agent-names.ts";
import type { AgentId } from "../../../shared/delivery.ts";
import type { HookSupport, ToolHook } from "../../../shared/local-tool.ts";
import type { ProgramHook } from "../../../shared/program.ts";
import type { HookAbilities } from "../agents/hooks.ts";
import { ADAPTERS, HOOK_AGENTS } from "../agents/table.ts";
import { type AnyHook, eventsFor, triggerOf } from "../trust/hook-terms.ts";

const HOOK_AGENT_NAMES = HOOK_AGENTS.map(agentName).join(" and ");

export const NO_HOOKS = `Hooks run only in ${HOOK_AGENT_NAMES}.`;
const GATEWAY_ONLY = "It runs only in the gateway, and sees none of this agent's own tools.";
const ONE_TURN = "It holds back a stop once in a row at most.";

function unsupported(note: string): HookSupport {
  return { level: "unsupported", events: [], note };
}

function eventsIn({ events }: HookAbilities, hook: AnyHook): string[] {
  return eventsFor(triggerOf(hook)).filter((event) => events.includes(event));
}

/** Whether an agent can run a hook, on which of its events, and what it does differently. */
export function hookSupport(hook: ToolHook, agent: AgentId): HookSupport {
  const { subject, effect, toolNames } = hook;
  const { hooks } = ADAPTERS[agent];
  const name = agentName(agent);
  if (hooks === undefined) {
    return unsupported(subject === "tool_call" ? GATEWAY_ONLY : NO_HOOKS);
  }
  if (effect === "replace_output" && !hooks.replacesOutput) {
    return unsupported(`${name} does not let a hook replace the output of its tools.`);
  }
  const unseen = toolNames.filter((tool) => hooks.unseenTools.includes(tool));
  const blindSpot = `${name} tells no hook of a call of ${unseen.join(" or ")}.`;
  if (unseen.length > 0 && unseen.length === toolNames.length) {
    return unsupported(blindSpot);
  }
  const rewrite = hooks.asks
    ? `${name} asks you about a call that it has rewritten.`
    : `${name} is denied a call that it rewrites, and is given the new input to call with.`;
  const notes = [
    unseen.length > 0 && blindSpot,
    effect === "rewrite_input" && rewrite,
    effect === "continue_workflow" && ONE_TURN,
  ];
  return {
    level: subject === "session" ? "exact" : "mapped",
    events: eventsIn(hooks, hook),
    note: notes.filter(Boolean).join(" ") || undefined,
  };
}

/** Why a program's hook does not run on this agent's events, if that is so. */
export function programHookGap(hook: ProgramHook, agent: AgentId): string | undefined {
  const { point } = hook;
  const { hooks } = ADAPTERS[agent];
  if (point === undefined) {
    return "Nothing fires this type of hook.";
  }
  if (hooks === undefined) {
    return point === "chat_message"
      ? `Messages reach hooks only in ${HOOK_AGENT_NAMES}.`
      : GATEWAY_ONLY;
  }
  return eventsIn(hooks, { ...hook, point }).length === 0
    ? "This agent has no such event, so it runs only in the gateway."
    : undefined;
}
