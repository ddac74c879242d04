import { homedir } from "node:os";
import { join } from "node:path";
import { type Adapter, type HookSwitch, jsonConfig, managedFile, movable } from "./adapter.ts";
import { claudePlugins } from "./claude-plugins.ts";
import { CLAUDE_HOOKS } from "./hooks.ts";

function userFolder(): string {
  return movable("CLAUDE_CONFIG_DIR", ".claude");
}

function systemFolder(): string {
  if (process.platform === "win32") {
    return join(process.env.ProgramFiles ?? "C:\\Program Files", "ClaudeCode");
  }
  return process.platform === "darwin"
    ? "/Library/Application Support/ClaudeCode"
    : "/etc/claude-code";
}

function hookSwitches(folder: string, user: string): HookSwitch[] {
  const managed = managedFile(systemFolder(), "managed-settings.json");
  const files = [
    managed,
    join(folder, "settings.local.json"),
    join(folder, "settings.json"),
    join(user, "settings.json"),
  ];
  return [
    { files: [managed], syntax: "json", names: ["allowManagedHooksOnly"], off: true },
    { files, syntax: "json", names: ["disableAllHooks"], off: true },
  ];
}

export const claude: Adapter = {
  programs: ["claude"],
  userFolder,
  places({ root, personal }, user = userFolder()) {
    const folder = personal ? user : join(root, ".claude");
    const isMoved = user !== join(homedir(), ".claude");
    const userConfig = join(isMoved ? user : homedir(), ".claude.json");
    const gateway = jsonConfig(personal ? userConfig : join(root, ".mcp.json"), "mcpServers");
    // Where `claude mcp add` puts a project's servers unless it is told otherwise.
    const local = personal ? [] : [jsonConfig(userConfig, "projects", root, "mcpServers")];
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
      settings,
      hookSwitches: hookSwitches(folder, user),
      skillFolders: [join(folder, "skills")],
      mcpConfigs: [gateway, ...local],
    };
  },
  serverEntry: (command, args) => ({ type: "stdio", command, args }),
  projectTrust: "Claude Code asks once before it starts this project's plugseal server.",
  dialect: "markdown",
  hooks: CLAUDE_HOOKS,
  installedPlugins: claudePlugins(userFolder, () =>
    managedFile(systemFolder(), "managed-settings.json"),
  ),
  wholePlugins: true,
  packages: {
    manifest: ".claude-plugin/plugin.json",
    baseline: "2.1.233",
    byFamily: false,
    instructions: "A rule in .claude/rules",
    note: "Claude Code loads a project's packages only once you trust the folder there.",
  },
};
