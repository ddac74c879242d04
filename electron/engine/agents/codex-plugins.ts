import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isObject } from "../../../shared/json-object.ts";
import type { WorkspaceInfo } from "../../../shared/workspace.ts";
import { ifReachable } from "../base/files/system-error.ts";
import {
  type AgentPlugin,
  type PluginRegistry,
  type ReadTable,
  splitKey,
  textOf,
} from "./installed-plugins.ts";

/** Of several copies Codex loads `local`, and else the highest version. */
function copyIn(folder: string): string | undefined {
  const versions = (ifReachable(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const version = versions.includes("local") ? "local" : versions.at(-1);
  return version && join(folder, version);
}

export function codexPlugins(userFolder: () => string): PluginRegistry {
  function configOf({ root, personal }: WorkspaceInfo): string {
    return join(personal ? userFolder() : join(root, ".codex"), "config.toml");
  }

  function sourceOf(name: string, read: ReadTable): Pick<AgentPlugin, "marketplace" | "commit"> {
    const known = read(join(userFolder(), "config.toml"), "toml", "marketplaces", name);
    const address = textOf(known.source);
    if (known.source_type !== "git" || address === undefined) {
      return { marketplace: { folder: address, isLocal: known.source_type === "local" } };
    }
    const folder = join(userFolder(), ".tmp", "marketplaces", name);
    const { revision } = read(join(folder, ".codex-marketplace-install.json"), "json");
    const repository = { address, ref: textOf(known.ref) };
    return { marketplace: { folder, isLocal: false, repository }, commit: textOf(revision) };
  }

  function find(workspace: WorkspaceInfo, read: ReadTable, adopted?: string): AgentPlugin[] {
    const tables = Object.entries(read(configOf(workspace), "toml", "plugins"));
    return tables.flatMap(([key, table]): AgentPlugin[] => {
      const [name, marketplace] = splitKey(key) ?? [];
      const isOn = isObject(table) && table.enabled !== false;
      // Codex installs for the user alone, so a project that switches one off does not have it.
      if (!name || !marketplace || !(isOn || workspace.personal || key === adopted)) {
        return [];
      }
      const copy = copyIn(join(userFolder(), "plugins", "cache", marketplace, name));
      return [{ key, name, isOn, copy, ...sourceOf(marketplace, read), projects: [] }];
    });
  }

  return {
    find,
    switchOf: (workspace, key) => ({
      file: configOf(workspace),
      syntax: "toml",
      path: ["plugins", key, "enabled"],
    }),
    dataFolder: (key) => join(userFolder(), "plugins", "data", key.replace("@", "-")),
  };
}
