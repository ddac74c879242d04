import { homedir } from "node:os";
import { join } from "node:path";
import { type Adapter, jsonConfig, sharedSkills, skillsIn } from "./adapter.ts";

export const cursor: Adapter = {
  id: "cursor",
  programs: ["cursor", "cursor-agent"],
  userFolder: () => join(homedir(), ".cursor"),
  places({ root }) {
    const gateway = jsonConfig(join(root, ".cursor", "mcp.json"), "mcpServers");
    const folders = [".agents", ".cursor", ".claude", ".codex"].map((name) => join(root, name));
    return {
      skills: sharedSkills(root),
      gateway,
      skillFolders: skillsIn(...folders),
      mcpConfigs: [gateway],
    };
  },
  serverEntry: (command, args) => ({ type: "stdio", command, args }),
};
