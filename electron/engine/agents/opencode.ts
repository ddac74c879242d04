import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  type Adapter,
  jsonConfig,
  type McpConfig,
  movable,
  sharedSkills,
  skillsIn,
} from "./adapter.ts";
import { HOOKING } from "./hooking.ts";

const FOLDER_VARIABLE = "XDG_CONFIG_HOME";

function userFolder(): string {
  return join(movable(FOLDER_VARIABLE, ".config"), "opencode");
}

/** Version 1 lists servers in `mcp`, and version 2 in `mcp.servers`. */
function config(file: string): McpConfig {
  return { ...jsonConfig(file, "mcp"), settings: ["servers", "timeout"], inner: "servers" };
}

export const opencode: Adapter = {
  programs: ["opencode"],
  userFolder,
  folderVariable: FOLDER_VARIABLE,
  places({ root, personal }, user = userFolder()) {
    const own = personal ? user : join(root, ".opencode");
    const plain = config(join(personal ? user : root, "opencode.json"));
    const configs = (personal ? [user] : [root, own]).flatMap((folder) =>
      ["opencode.jsonc", "opencode.json"].map((name) => config(join(folder, name))),
    );
    return {
      skills: sharedSkills(root),
      pluginSkills: join(own, "skills"),
      commands: join(own, "commands"),
      agents: join(own, "agents"),
      gateway: configs.find(({ file }) => existsSync(file)) ?? plain,
      hooks: join(own, "plugins", "plugseal.js"),
      skillFolders: [sharedSkills(root), ...skillsIn(own, join(root, ".claude"))],
      mcpConfigs: configs,
    };
  },
  serverEntry: (command, args) => ({ type: "local", command: [command, ...args] }),
  localServers: (root) =>
    ["opencode.json", "opencode.jsonc"].map((name) => config(join(root, ".opencode", name))),
  nestedSkills: true,
  variable: /\{env:([A-Za-z_]\w{0,127})\}/g,
  bracesAreText: true,
  ...HOOKING.opencode,
  prompts: { agent: { extension: ".md", fields: { mode: "subagent" } }, command: "markdown" },
};
