import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { AgentId } from "../../../shared/delivery.ts";
import type { WorkspaceInfo } from "../../../shared/workspace.ts";
import type { CheckPoints } from "./checks.ts";
import type { HookAbilities } from "./hooks.ts";
import type { PluginRegistry } from "./installed-plugins.ts";
import type { Rule, Scene } from "./restriction.ts";

/** A file in which an agent lists MCP servers, by name, under `key`. */
export interface McpConfig {
  file: string;
  type: "json-key" | "toml-table";
  key: string[];
  /** Keys of that table that hold settings, unless they have a `type` as a server does. */
  settings?: string[];
  /** The one among them under which a newer version of the agent lists its servers. */
  inner?: string;
}

/** A setting with which an agent runs none of Plugseal's hooks. */
export interface HookSwitch {
  /** Where it counts, the file that wins first. */
  files: string[];
  /** Its dotted name, then any older one. */
  names: string[];
  /** The value that stops the hooks. */
  off: boolean;
}

/** Where one agent looks, in one workspace. Every path is absolute. */
export interface Places {
  /** Where Plugseal delivers. */
  skills: string;
  /** For a plugin's skills, one by one. No other agent reads it. */
  pluginSkills?: string;
  /** For plugins' trees, in which it finds the skills itself. */
  pluginTrees?: string;
  /** Set if it also loads the plugins that another agent's settings switch on: its own, which win. */
  overruling?: { agent: AgentId; file: string };
  gateway: McpConfig;
  commands?: string;
  agents?: string;
  /** For the packages that composite plugins become. */
  packages?: string;
  /** A folder whose Markdown files are all read as instructions. */
  rules?: string;
  /** Else the one file for them: Markdown, or TOML that takes `developer_instructions`. */
  instructions?: string;
  hooks?: string;
  /** A further file of hooks, which a team commits and Plugseal never writes. */
  sharedHooks?: string;
  /** The file in which marketplaces are named, and their plugins switched on. */
  settings?: string;
  hookSwitches?: HookSwitch[];
  /** Everything that the agent reads, the places above included. */
  skillFolders: string[];
  mcpConfigs: McpConfig[];
}

/** The agent's own form of a composite plugin. */
export interface PackageLayout {
  manifest: string;
  /** What the manifest says besides name, version and description. */
  fields?: Record<string, string>;
  /** The oldest version of the agent that is known to read this layout. */
  baseline: string;
  /** Whether packages sit in their family's folder, and not among the skills. */
  byFamily: boolean;
  /** Set if it does not load members from the package: the folders in which it gets them. */
  loose?: { skills: string; agents: string };
  /** What an instruction pack becomes, as the start of a sentence. */
  instructions: string;
  /** What the user should know once it has a package. */
  note: string;
}

/** The files in which an agent takes a plugin's subagents and commands, one by one. */
export interface PromptFiles {
  /** A TOML file, or Markdown with this ending and these fields in its frontmatter. */
  agent: "toml" | { extension: string; fields?: Record<string, string> };
  /** Without this, it takes a command as a skill. */
  command?: "toml" | "markdown";
  /** Whether a command in a folder is called `<folder>:<name>`. */
  nestsCommands?: boolean;
}

/** All that Plugseal knows of an agent. What is left out, the agent does not have. */
export interface Adapter {
  /** It counts as installed if one of these is on the PATH, or its user folder exists. */
  programs: string[];
  userFolder(): string;
  /** The variable that moves that folder. */
  folderVariable?: string;
  /** `user` is the user folder, where it is not the one that the environment names now. */
  places(workspace: WorkspaceInfo, user?: string): Places;
  /** A local server's entry, in the shape of its config. */
  serverEntry(command: string, args: string[]): object;
  /** The keys of a server's entry that hold its user's rules about that server's tools. */
  toolRuleKeys?: string[];
  /** Other configs that hold servers for one project, for when git tracks the usual one. */
  localServers?(root: string, repository: string | undefined, user: string): McpConfig[];
  /** What the user has to do in the agent before a project's server starts. */
  projectTrust?: string;
  /** What it loads only once the user trusts the project's folder there. */
  folderTrust?(scene: Scene): Rule;
  /** The hooks that it skips until the user trusts each one. */
  hookTrust?(scene: Scene): Rule;
  /** What its settings, and its administrator's, keep out. */
  policy?(scene: Scene): Rule;
  /** Whether it also loads the skills in a folder of folders. */
  nestedSkills?: boolean;
  /** How a server's entry refers to a variable besides `${NAME}`. The first group is the name. */
  variable?: RegExp;
  /** Whether `${NAME}` in a server's entry is plain text to it. */
  bracesAreText?: boolean;
  /** The transport of an entry with a `url` and no type, where that is not HTTP. */
  urlTransport?: "sse";
  /** Whether it loads any SKILL.md, however that is saved, under the name of its folder. */
  readsAnySkill?: boolean;
  /** The names of the skills that it loads, where that is not all. */
  skillName?: RegExp;
  /** The agent whose plugins' trees it finds, once that agent is linked. */
  readsTreesOf?: AgentId;
  /** Whether it gets instructions in a file of its own, and not from the gateway. */
  takesInstructions?: boolean;
  /** Absent for an agent that loads plugins whole. */
  prompts?: PromptFiles;
  hooks?: HookAbilities;
  checks: CheckPoints;
  installedPlugins?: PluginRegistry;
  packages?: PackageLayout;
}

/** A variable as VS Code spells it. */
export const EDITOR_VARIABLE = /\$\{(?:env|input):([A-Za-z_][\w.-]{0,127})\}/g;

/** A folder in the home folder, unless the agent's own variable moves it. */
export function movable(variable: string, usual: string): string {
  return resolve(process.env[variable] || join(homedir(), usual));
}

/** An administrator's file for an agent. The variable serves a policy that is kept elsewhere. */
export function managedFile(systemFolder: string, name: string): string {
  return resolve(process.env.PLUGSEAL_AGENT_POLICY_DIR || systemFolder, name);
}

export function jsonConfig(file: string, ...key: string[]): McpConfig {
  return { file, type: "json-key", key };
}

export function skillsIn(...folders: string[]): string[] {
  return folders.map((folder) => join(folder, "skills"));
}

/** Read by every agent but Claude Code. */
export function sharedSkills(root: string): string {
  return join(root, ".agents", "skills");
}
