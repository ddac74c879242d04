import type { AgentId } from "../../../../shared/delivery.ts";
import type { HookPoint, ProgramCommand, ProgramHook } from "../../../../shared/program.ts";
import type { Forms } from "./forms.ts";

const GATEWAY_ONLY = "This agent has no such event, so it runs only in the gateway.";

function hookReason(point: HookPoint | undefined, agent: AgentId): string | undefined {
  if (point === undefined) {
    return "Nothing fires this type of hook.";
  }
  if (agent === "claude") {
    return undefined;
  }
  if (agent === "codex") {
    return point === "error_handle" ? GATEWAY_ONLY : undefined;
  }
  return point === "chat_message"
    ? "Messages reach hooks only in Claude Code and Codex."
    : "It runs only in the gateway, and sees none of this agent's own tools.";
}

/** No file is delivered for a program. Every link has the gateway, which serves it. */
export function programOmissions(
  contribution: ProgramHook | ProgramCommand,
  agent: AgentId,
): Forms["omissions"] {
  if (contribution.kind === "program-command") {
    const reason = "This agent gets it as a tool of the gateway, and not as a slash command.";
    return contribution.hidden ? [] : [{ part: `The command ${contribution.name}`, reason }];
  }
  const reason = hookReason(contribution.point, agent);
  return reason === undefined ? [] : [{ part: `The hook ${contribution.name}`, reason }];
}
