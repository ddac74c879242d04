import { join } from "node:path";
import { type Adapter, type McpConfig, movable, sharedSkills, skillsIn } from "./adapter.ts";

function userFolder(): string {
  return movable("CODEX_HOME", ".codex");
}

export const codex: Adapter = {
  id: "codex",
  label: "Codex",
  programs: ["codex"],
  userFolder,
  places({ root, personal }) {
    const folder = personal ? userFolder() : join(root, ".codex");
    const file = join(folder, "config.toml");
    const gateway: McpConfig = { file, syntax: "toml", key: ["mcp_servers"] };
    return {
      skills: sharedSkills(root),
      gateway,
      agents: join(folder, "agents"),
      // AGENTS.md is usually committed, and AGENTS.override.md would hide it.
      instructions: file,
      hooks: join(folder, "hooks.json"),
      skillFolders: [sharedSkills(root), ...skillsIn(folder)],
      mcpConfigs: [gateway],
    };
  },
  serverEntry: (command, args) => ({ command, args }),
  projectTrust: "Codex reads this project's server and hooks only once you trust the folder there.",
  hookTrust:
    "Codex needs its own trust step: it skips Plugseal's hooks until you trust them in /hooks.",
};
