import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { AgentId } from "../../../shared/delivery.ts";
import type { WorkspaceInfo } from "../../../shared/workspace.ts";

/** A file in which an agent lists MCP servers, by name, under `key`. */
export interface McpConfig {
  file: string;
  syntax: "json" | "toml";
  key: string[];
}

/** A setting with which an agent runs none of Plugseal's hooks. */
export interface HookSwitch {
  /** Where it counts, the file that wins first. */
  files: string[];
  syntax: "json" | "toml";
  /** Its dotted name, then any older one. */
  names: string[];
  /** The value that stops the hooks. */
  off: boolean;
}

/** Where one agent looks, in one workspace. Every path is absolute. */
export interface Places {
  /** Where Plugseal delivers. */
  skills: string;
  gateway: McpConfig;
  commands?: string;
  agents?: string;
  /** For the packages that bundles become. */
  packages?: string;
  /** A folder whose Markdown files are all read as instructions. */
  rules?: string;
  /** Else the one file for them: Markdown, or TOML that takes `developer_instructions`. */
  instructions?: string;
  hooks?: string;
  hookSwitches?: HookSwitch[];
  /** Everything that the agent reads, the places above included. */
  skillFolders: string[];
  mcpConfigs: McpConfig[];
}

export interface Adapter {
  id: AgentId;
  /** It counts as installed if one of these is on the PATH, or its user folder exists. */
  programs: string[];
  userFolder(): string;
  /** `user` is the user folder, where it is not the one that the environment names now. */
  places(workspace: WorkspaceInfo, user?: string): Places;
  /** A local server's entry, in the shape of its config. */
  serverEntry(command: string, args: string[]): object;
  /** What the user has to do in the agent before a project's server starts. */
  projectTrust?: string;
  /** The same for hooks, in any workspace. */
  hookTrust?: string;
  /** What the user should know once it has a package. */
  packageNote?: string;
}

/** A folder in the home folder, unless the agent's own variable moves it. */
export function movable(variable: string, usual: string): string {
  return resolve(process.env[variable] || join(homedir(), usual));
}

/** An administrator's file for an agent. The variable serves a policy that is kept elsewhere. */
export function managedFile(systemFolder: string, name: string): string {
  return resolve(process.env.PLUGSEAL_AGENT_POLICY_DIR || systemFolder, name);
}

export function jsonConfig(file: string, ...key: string[]): McpConfig {
  return { file, syntax: "json", key };
}

export function skillsIn(...folders: string[]): string[] {
  return folders.map((folder) => join(folder, "skills"));
}

/** Read by every agent but Claude Code. */
export function sharedSkills(root: string): string {
  return join(root, ".agents", "skills");
}
