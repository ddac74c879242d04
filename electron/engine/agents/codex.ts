import { existsSync } from "node:fs";
import { join } from "node:path";
import { FOR_THE_VAULT, INHERITED } from "../base/process/inherited-names.ts";
import {
  type Adapter,
  type HookSwitch,
  type McpConfig,
  movable,
  sharedSkills,
  skillsIn,
} from "./adapter.ts";
import { requirementsFile } from "./codex-files.ts";
import { codexPlugins } from "./codex-plugins.ts";
import { codexPolicy } from "./codex-policy.ts";
import { codexHookTrust, codexTrust } from "./codex-trust.ts";
import { HOOKING } from "./hooking.ts";

const FOLDER_VARIABLE = "CODEX_HOME";

function userFolder(): string {
  return movable(FOLDER_VARIABLE, ".codex");
}

/** Codex reads only the first of the two. */
function ownInstructions(folder: string): string {
  const override = join(folder, "AGENTS.override.md");
  return existsSync(override) ? override : join(folder, "AGENTS.md");
}

function hookSwitches(folder: string, user: string): HookSwitch[] {
  const managed = requirementsFile();
  const files = [managed, join(folder, "config.toml"), join(user, "config.toml")];
  return [
    { files: [managed], names: ["allow_managed_hooks_only"], off: true },
    { files, names: ["features.hooks", "features.codex_hooks"], off: false },
  ];
}

export const codex: Adapter = {
  programs: ["codex"],
  userFolder,
  folderVariable: FOLDER_VARIABLE,
  places({ root, personal }, user = userFolder()) {
    const folder = personal ? user : join(root, ".codex");
    const file = join(folder, "config.toml");
    const gateway: McpConfig = { file, type: "toml-table", key: ["mcp_servers"] };
    return {
      skills: sharedSkills(root),
      pluginTrees: join(folder, "skills"),
      gateway,
      agents: join(folder, "agents"),
      packages: join(folder, "plugins"),
      // A project's AGENTS.md is committed, and a new AGENTS.override.md would hide it.
      instructions: personal ? ownInstructions(user) : file,
      hooks: join(folder, "hooks.json"),
      hookSwitches: hookSwitches(folder, user),
      skillFolders: [sharedSkills(root), ...skillsIn(folder)],
      mcpConfigs: [gateway],
    };
  },
  // Codex gives a server hardly any variable that its entry does not name.
  serverEntry: (command, args) => ({ command, args, env_vars: [...FOR_THE_VAULT, ...INHERITED] }),
  toolRuleKeys: ["default_tools_approval_mode", "tools", "enabled_tools", "disabled_tools"],
  projectTrust: "Codex reads this project's server and hooks only once you trust the folder there.",
  nestedSkills: true,
  bracesAreText: true,
  folderTrust: codexTrust,
  hookTrust: codexHookTrust,
  policy: codexPolicy,
  readsTreesOf: "codex",
  takesInstructions: true,
  ...HOOKING.codex,
  installedPlugins: codexPlugins(userFolder),
  packages: {
    manifest: ".codex-plugin/plugin.json",
    fields: { skills: "./skills/" },
    baseline: "0.147.0",
    byFamily: true,
    loose: { skills: ".agents/skills", agents: ".codex/agents" },
    instructions: "Selection instructions",
    note: "Codex loads a package only once you install it from a marketplace, and Plugseal edits none. So the package's skills also go to .agents/skills, where Codex finds them without that.",
  },
  prompts: { agent: "toml" },
};
