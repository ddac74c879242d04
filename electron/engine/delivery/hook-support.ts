import { agentName } from "../../../shared/agent-names.ts";
import type { AgentId } from "../../../shared/delivery.ts";
import type { HookSupport, ToolHook } from "../../../shared/local-tool.ts";
import { eventsOf, type HookAgent } from "../agents/events.ts";
import { eventsFor, triggerOf } from "../trust/hook-terms.ts";

/** Tools that an agent calls without telling any hook. */
const UNSEEN_TOOLS: Record<HookAgent, string[]> = {
  claude: ["EndConversation"],
  codex: ["WebSearch"],
};

const REWRITES: Record<HookAgent, string> = {
  claude: "Claude Code asks you about a call that it has rewritten.",
  codex: "Codex is denied a call that it rewrites, and is given the new input to call with.",
};

const ONE_TURN = "It holds back a stop once in a row at most.";

function unsupported(note: string): HookSupport {
  return { level: "unsupported", events: [], note };
}

function withoutDispatcher({ subject }: ToolHook): HookSupport {
  return unsupported(
    subject === "tool_call"
      ? "It runs only in the gateway, and sees none of this agent's own tools."
      : "Hooks run only in Claude Code and Codex.",
  );
}

/** Whether an agent can run a hook, on which of its events, and what it does differently. */
export function hookSupport(hook: ToolHook, agent: AgentId): HookSupport {
  if (agent !== "claude" && agent !== "codex") {
    return withoutDispatcher(hook);
  }
  const { subject, effect, toolNames } = hook;
  if (effect === "replace_output" && agent === "codex") {
    return unsupported("Codex does not let a hook replace the output of its tools.");
  }
  const unseen = toolNames.filter((name) => UNSEEN_TOOLS[agent].includes(name));
  const blindSpot = `${agentName(agent)} tells no hook of a call of ${unseen.join(" or ")}.`;
  if (unseen.length > 0 && unseen.length === toolNames.length) {
    return unsupported(blindSpot);
  }
  const notes = [
    unseen.length > 0 && blindSpot,
    effect === "rewrite_input" && REWRITES[agent],
    effect === "continue_workflow" && ONE_TURN,
  ];
  return {
    level: subject === "session" ? "exact" : "mapped",
    events: eventsFor(triggerOf(hook)).filter((event) => eventsOf(agent).includes(event)),
    note: notes.filter(Boolean).join(" ") || undefined,
  };
}
