import { homedir } from "node:os";
import { join } from "node:path";
import { type Adapter, EDITOR_VARIABLE, jsonConfig, sharedSkills, skillsIn } from "./adapter.ts";
import { HOOKING } from "./hooking.ts";

export const cursor: Adapter = {
  programs: ["cursor", "cursor-agent"],
  userFolder: () => join(homedir(), ".cursor"),
  places({ root }) {
    const gateway = jsonConfig(join(root, ".cursor", "mcp.json"), "mcpServers");
    const folders = [".agents", ".cursor", ".claude", ".codex"].map((name) => join(root, name));
    return {
      skills: sharedSkills(root),
      pluginSkills: join(root, ".cursor", "skills"),
      agents: join(root, ".cursor", "agents"),
      pluginTrees: join(root, ".codex", "skills"),
      gateway,
      hooks: join(root, ".cursor", "hooks.json"),
      skillFolders: skillsIn(...folders),
      mcpConfigs: [gateway],
    };
  },
  serverEntry: (command, args) => ({ type: "stdio", command, args }),
  nestedSkills: true,
  readsTreesOf: "codex",
  variable: EDITOR_VARIABLE,
  ...HOOKING.cursor,
  prompts: { agent: { extension: ".md" } },
};
