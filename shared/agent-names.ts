/** Every agent's id and name, in the order in which they are listed. */
export const AGENT_NAMES = {
  claude: "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  cursor: "Cursor",
  copilot: "Copilot",
  opencode: "OpenCode",
};

export function agentName(agent: keyof typeof AGENT_NAMES): string {
  return AGENT_NAMES[agent];
}

export function agentNames(agents: (keyof typeof AGENT_NAMES)[]): string {
  return agents.map(agentName).join(", ");
}

export function agentsInWords(agents: (keyof typeof AGENT_NAMES)[]): string {
  return new Intl.ListFormat("en-GB").format(agents.map(agentName));
}
