import type { AgentId } from "./delivery.ts";

const NAMES: Record<AgentId, string> = {
  claude: "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  cursor: "Cursor",
  copilot: "Copilot",
  opencode: "OpenCode",
};

export function agentName(agent: AgentId): string {
  return NAMES[agent];
}

export function agentNames(agents: AgentId[]): string {
  return agents.map(agentName).join(", ");
}
