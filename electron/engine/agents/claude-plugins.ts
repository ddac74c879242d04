import { join } from "node:path";
import { isObject, type JsonObject } from "../../../shared/json-object.ts";
import type { WorkspaceInfo } from "../../../shared/workspace.ts";
import { realTarget } from "../base/files/real-target.ts";
import {
  type AgentPlugin,
  type PluginRegistry,
  type ReadTable,
  splitKey,
  textOf,
} from "./installed-plugins.ts";

/** These stand in a key where a plugin has no marketplace. */
const NO_MARKETPLACE = ["builtin", "inline", "skills-dir"];

function marketplaceOf({ source, installLocation }: JsonObject): AgentPlugin["marketplace"] {
  const { source: kind, repo, url, ref } = isObject(source) ? source : {};
  const address = kind === "github" || kind === "git" ? textOf(repo ?? url) : undefined;
  return {
    folder: textOf(installLocation),
    isLocal: kind === "directory",
    repository: address === undefined ? undefined : { address, ref: textOf(ref) },
  };
}

function projectOf({ projectPath }: JsonObject): string | undefined {
  const path = textOf(projectPath);
  return path && (realTarget(path) ?? path);
}

export function pluginsFolder(userFolder: string): string {
  return process.env.CLAUDE_CODE_PLUGIN_CACHE_DIR || join(userFolder, "plugins");
}

export function claudePlugins(userFolder: () => string, managed: () => string): PluginRegistry {
  function inPlugins(...names: string[]): string {
    return join(pluginsFolder(userFolder()), ...names);
  }

  /** A project's local settings are not committed, and win over its shared ones. */
  function switchFile({ root, personal }: WorkspaceInfo): string {
    return personal
      ? join(userFolder(), "settings.json")
      : join(root, ".claude", "settings.local.json");
  }

  function find(workspace: WorkspaceInfo, read: ReadTable, adopted?: string): AgentPlugin[] {
    const { root, personal } = workspace;
    const switchesIn = (file: string): JsonObject => read(file, "json", "enabledPlugins");
    const switches = {
      ...(personal ? {} : switchesIn(join(root, ".claude", "settings.json"))),
      ...switchesIn(switchFile(workspace)),
    };
    const installed = read(inPlugins("installed_plugins.json"), "json", "plugins");
    const keys = new Set([...Object.keys(installed), ...Object.keys(switches)]);
    return [...keys].flatMap((key): AgentPlugin[] => {
      const [name, marketplace] = splitKey(key) ?? [];
      const records = [installed[key]].flat().filter(isObject);
      const own = records.find((record) => (projectOf(record) ?? "") === (personal ? "" : root));
      // A switch is enough: Claude Code installs what it lacks when it starts.
      const isOn = Boolean(switches[key]);
      const isHere = own || isOn || (key === adopted && (records.length > 0 || key in switches));
      if (!name || !marketplace || NO_MARKETPLACE.includes(marketplace) || !isHere) {
        return [];
      }
      const { installPath, gitCommitSha } = own ?? records[0] ?? {};
      const known = read(inPlugins("known_marketplaces.json"), "json", marketplace);
      return [
        {
          key,
          name,
          isOn,
          copy: textOf(installPath),
          commit: textOf(gitCommitSha),
          marketplace: marketplaceOf(known),
          forcedBy: switchesIn(managed())[key] ? managed() : undefined,
          projects: [...new Set(records.flatMap((record) => projectOf(record) ?? []))],
        },
      ];
    });
  }

  return {
    find,
    switchOf: (workspace, key) => ({
      file: switchFile(workspace),
      syntax: "json",
      path: ["enabledPlugins", key],
    }),
    dataFolder: (key) => inPlugins("data", key.replace(/[^\w-]/g, "-")),
    // Both are the user's files, whatever the scope. On macOS the secrets are in the Keychain.
    options: (key, read) => ({
      ...read(join(userFolder(), "settings.json"), "json", "pluginConfigs", key, "options"),
      ...read(join(userFolder(), ".credentials.json"), "json", "pluginSecrets", key),
    }),
    loadsInPlace: true,
    readsEntries: true,
  };
}
