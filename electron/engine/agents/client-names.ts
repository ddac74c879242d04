import type { AgentId } from "../../../shared/delivery.ts";

/** What each agent calls itself when it connects to an MCP server. */
export const CLIENT_NAMES: Record<AgentId, string[]> = {
  claude: ["claude-code"],
  codex: ["codex-mcp-client"],
  gemini: ["gemini-cli-mcp-client"],
  cursor: ["cursor-vscode", "Cursor"],
  copilot: ["github-copilot-developer", "Visual Studio Code"],
  opencode: ["opencode"],
};
