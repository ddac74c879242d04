import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Adapter, jsonConfig, movable, sharedSkills, skillsIn } from "./adapter.ts";

function userFolder(): string {
  return join(movable("XDG_CONFIG_HOME", ".config"), "opencode");
}

export const opencode: Adapter = {
  programs: ["opencode"],
  userFolder,
  places({ root, personal }, user = userFolder()) {
    const base = personal ? user : root;
    const plain = jsonConfig(join(base, "opencode.json"), "mcp");
    const commented = jsonConfig(join(base, "opencode.jsonc"), "mcp");
    const own = personal ? user : join(root, ".opencode");
    return {
      skills: sharedSkills(root),
      gateway: existsSync(commented.file) ? commented : plain,
      skillFolders: [sharedSkills(root), ...skillsIn(own, join(root, ".claude"))],
      mcpConfigs: [plain, commented],
    };
  },
  serverEntry: (command, args) => ({ type: "local", command: [command, ...args] }),
  nestedSkills: true,
  variable: /\{env:([A-Za-z_]\w{0,127})\}/g,
  bracesAreText: true,
};
