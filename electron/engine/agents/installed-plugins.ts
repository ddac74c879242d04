import type { JsonObject } from "../../../shared/json-object.ts";
import type { WorkspaceInfo } from "../../../shared/workspace.ts";
import type { ConfigSwitch } from "../base/config/switch.ts";

/** The table at `path` in one of an agent's files. It is empty where there is none to be read. */
export type ReadTable = (file: string, syntax: "json" | "toml", ...path: string[]) => JsonObject;

/** A plugin that an agent installed from a marketplace. */
export interface AgentPlugin {
  /** `<name>@<marketplace>`. */
  key: string;
  name: string;
  isOn: boolean;
  /** The agent's own copy. */
  copy?: string;
  /** The commit that the copy was made from. */
  commit?: string;
  marketplace: {
    /** Where its files are on this computer. */
    folder?: string;
    /** Set if that folder is the marketplace itself, and no copy of it. */
    isLocal: boolean;
    repository?: { address: string; ref?: string };
  };
  /** The administrator's file that keeps it switched on. */
  forcedBy?: string;
  /** The projects that have installed it for themselves. */
  projects: string[];
}

/** Where an agent keeps the plugins that it installs itself. */
export interface PluginRegistry {
  /**
   * Those of this workspace alone: a project's do not include the user's. `adopted` names one that
   * Plugseal switched off here, and that counts as long as the agent has it in any scope.
   */
  find(workspace: WorkspaceInfo, read: ReadTable, adopted?: string): AgentPlugin[];
  /** The switch that has the last word in this workspace. */
  switchOf(workspace: WorkspaceInfo, key: string): ConfigSwitch;
  /** What its hooks get as CLAUDE_PLUGIN_DATA. */
  dataFolder(key: string): string;
  /** The values that the user gave its options, secret ones included. */
  options?(key: string, read: ReadTable): JsonObject;
  /** Whether a local marketplace's plugins load from its folder, whatever copy there is. */
  loadsInPlace?: boolean;
  /** Whether a marketplace's entry can add to a plugin, or stand in for its manifest. */
  readsEntries?: boolean;
}

/** Undefined for a key that no agent would take, such as one that holds a path. */
export function splitKey(key: string): [name: string, marketplace: string] | undefined {
  const [, name, marketplace] = /^(\w[^@/\\]*)@(\w[^@/\\]*)$/.exec(key) ?? [];
  return name === undefined || marketplace === undefined ? undefined : [name, marketplace];
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}
