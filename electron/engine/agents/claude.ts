import { join } from "node:path";
import { type Adapter, type HookSwitch, jsonConfig, type McpConfig, movable } from "./adapter.ts";
import {
  mainManagedSettings,
  managedSettings,
  ownSettings,
  projectKey,
  stateFile,
} from "./claude-files.ts";
import { claudePlugins } from "./claude-plugins.ts";
import { claudePolicy } from "./claude-policy.ts";
import { claudeTrust } from "./claude-trust.ts";
import { HOOKING } from "./hooking.ts";

const FOLDER_VARIABLE = "CLAUDE_CONFIG_DIR";

function userFolder(): string {
  return movable(FOLDER_VARIABLE, ".claude");
}

function hookSwitches(folder: string, user: string): HookSwitch[] {
  const managed = managedSettings();
  return [
    { files: managed, names: ["allowManagedHooksOnly"], off: true },
    { files: [...managed, ...ownSettings(folder, user)], names: ["disableAllHooks"], off: true },
  ];
}

/** Where `claude mcp add` puts a project's servers unless it is told otherwise. */
function localConfig(folder: string, user: string): McpConfig {
  return jsonConfig(stateFile(user), "projects", projectKey(folder), "mcpServers");
}

export const claude: Adapter = {
  programs: ["claude"],
  userFolder,
  folderVariable: FOLDER_VARIABLE,
  places({ root, personal }, user = userFolder()) {
    const folder = personal ? user : join(root, ".claude");
    const userConfig = stateFile(user);
    const gateway = jsonConfig(personal ? userConfig : join(root, ".mcp.json"), "mcpServers");
    const local = personal ? [] : [localConfig(root, user)];
    const settings = join(folder, personal ? "settings.json" : "settings.local.json");
    return {
      skills: join(folder, "skills"),
      gateway,
      commands: join(folder, "commands"),
      agents: join(folder, "agents"),
      packages: join(folder, "skills"),
      // Unlike a new CLAUDE.md, a rule does not hide the user's AGENTS.md.
      rules: join(folder, "rules"),
      hooks: settings,
      sharedHooks: personal ? undefined : join(folder, "settings.json"),
      settings,
      hookSwitches: hookSwitches(folder, user),
      skillFolders: [join(folder, "skills")],
      mcpConfigs: [gateway, ...local],
    };
  },
  serverEntry: (command, args) => ({ type: "stdio", command, args }),
  localServers: (root, repository, user) => [localConfig(repository ?? root, user)],
  projectTrust:
    "Claude Code loads this project's plugins and hooks only once you trust the folder there.",
  folderTrust: claudeTrust,
  policy: claudePolicy,
  readsAnySkill: true,
  takesInstructions: true,
  ...HOOKING.claude,
  installedPlugins: claudePlugins(userFolder, mainManagedSettings),
  packages: {
    manifest: ".claude-plugin/plugin.json",
    baseline: "2.1.233",
    byFamily: false,
    instructions: "A rule in .claude/rules",
    note: "Claude Code loads a project's packages only once you trust the folder there.",
  },
};
