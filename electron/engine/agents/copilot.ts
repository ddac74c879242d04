import { join } from "node:path";
import {
  type Adapter,
  EDITOR_VARIABLE,
  jsonConfig,
  movable,
  sharedSkills,
  skillsIn,
} from "./adapter.ts";
import { copilotTrust } from "./copilot-trust.ts";
import { HOOKING } from "./hooking.ts";

const FOLDER_VARIABLE = "COPILOT_HOME";

function userFolder(): string {
  return movable(FOLDER_VARIABLE, ".copilot");
}

export const copilot: Adapter = {
  programs: ["copilot"],
  userFolder,
  folderVariable: FOLDER_VARIABLE,
  places({ root, personal }, user = userFolder()) {
    const file = personal ? join(user, "mcp-config.json") : join(root, ".mcp.json");
    const gateway = jsonConfig(file, "mcpServers");
    const editor = personal ? [] : [jsonConfig(join(root, ".vscode", "mcp.json"), "servers")];
    const own = personal ? user : join(root, ".github");
    const folders = personal ? [own] : [own, join(root, ".claude")];
    return {
      skills: sharedSkills(root),
      pluginSkills: join(own, "skills"),
      agents: join(own, "agents"),
      overruling: personal
        ? undefined
        : { agent: "claude", file: join(own, "copilot", "settings.local.json") },
      gateway,
      hooks: join(own, "hooks", "plugseal.json"),
      skillFolders: [sharedSkills(root), ...skillsIn(...folders)],
      mcpConfigs: [gateway, ...editor],
    };
  },
  // The same as Claude Code's, because in a project the two share one entry.
  serverEntry: (command, args) => ({ type: "stdio", command, args }),
  toolRuleKeys: ["tools"],
  folderTrust: copilotTrust,
  projectTrust: "Copilot starts this project's server only once you trust the folder there.",
  nestedSkills: true,
  skillName: /^[\w.-]+$/,
  variable: EDITOR_VARIABLE,
  ...HOOKING.copilot,
  prompts: { agent: { extension: ".agent.md" } },
};
