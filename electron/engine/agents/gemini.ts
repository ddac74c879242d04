import { join } from "node:path";
import { type Adapter, jsonConfig, movable, sharedSkills, skillsIn } from "./adapter.ts";
import { geminiTrust } from "./gemini-trust.ts";
import { HOOKING } from "./hooking.ts";

const FOLDER_VARIABLE = "GEMINI_CLI_HOME";

function userFolder(): string {
  return join(movable(FOLDER_VARIABLE, ""), ".gemini");
}

export const gemini: Adapter = {
  programs: ["gemini"],
  userFolder,
  folderVariable: FOLDER_VARIABLE,
  places({ root, personal }, user = userFolder()) {
    const folder = personal ? user : join(root, ".gemini");
    const gateway = jsonConfig(join(folder, "settings.json"), "mcpServers");
    const settings = [gateway.file, join(user, "settings.json")];
    return {
      skills: sharedSkills(root),
      pluginSkills: join(folder, "skills"),
      commands: join(folder, "commands"),
      agents: join(folder, "agents"),
      gateway,
      hooks: gateway.file,
      hookSwitches: [{ files: settings, names: ["hooksConfig.enabled"], off: false }],
      skillFolders: [sharedSkills(root), ...skillsIn(folder)],
      mcpConfigs: [gateway],
    };
  },
  serverEntry: (command, args) => ({ command, args }),
  toolRuleKeys: ["includeTools", "excludeTools"],
  folderTrust: geminiTrust,
  projectTrust:
    "Gemini CLI reads this project's skills and server only once you trust the folder there.",
  // It leaves an unset variable as it is, so a `$` inside a password is no reference.
  variable: /(?<![\w$])\$([A-Z_][A-Z\d_]{0,127})\b/g,
  urlTransport: "sse",
  ...HOOKING.gemini,
  prompts: { agent: { extension: ".md" }, command: "toml", nestsCommands: true },
};
