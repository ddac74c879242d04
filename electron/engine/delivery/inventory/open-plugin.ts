import { existsSync } from "node:fs";
import { join } from "node:path";
import { agentName } from "../../../../shared/agent-names.ts";
import type { AgentId } from "../../../../shared/delivery.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { LeftOut, Origin } from "../../../../shared/review.ts";
import type { AgentPlugin, PluginRegistry } from "../../agents/installed-plugins.ts";
import type { SourceTree, TreeEntry } from "../../base/snapshot/tree.ts";
import {
  besideItsEntry,
  findListed,
  grafted,
  isDefinedByEntry,
  type Listed,
  OWN_FOLDER,
} from "../../formats/listed.ts";
import { CLAUDE_MARKETPLACE, CODEX_MARKETPLACE } from "../../formats/manifests.ts";
import { openPackage, type Package } from "../../formats/package.ts";
import { openLocal } from "../../sources/local.ts";
import { trackedAround } from "../../sources/surroundings.ts";
import { originElsewhere, originInMarketplace } from "./plugin-origin.ts";

/** What an agent, or a hook that it ran, writes among a plugin's files. */
const TRACES = [".in_use", ".orphaned_at", "__pycache__"];

/** Where the agent loads a plugin from, and what its marketplace says of it. */
export interface Located {
  folder: string;
  listed?: Listed;
}

async function findEntry(
  { name, marketplace: { folder } }: AgentPlugin,
  { readsEntries }: PluginRegistry,
): Promise<Listed | undefined> {
  const paths = readsEntries ? [CLAUDE_MARKETPLACE] : [CODEX_MARKETPLACE, CLAUDE_MARKETPLACE];
  const path = folder && paths.find((each) => existsSync(join(folder, each)));
  if (!folder || !path) {
    return undefined;
  }
  return findListed(openLocal(folder).tree, path, name);
}

export async function locatePlugin(
  agent: AgentId,
  registry: PluginRegistry,
  plugin: AgentPlugin,
): Promise<Located> {
  const listed = await findEntry(plugin, registry);
  const { marketplace, copy, key } = plugin;
  const source = listed?.entry.source;
  const folder =
    registry.loadsInPlace && marketplace.isLocal && marketplace.folder && source?.type === "local"
      ? join(marketplace.folder, source.folder)
      : copy;
  if (folder === undefined || !existsSync(folder)) {
    const message = `${agentName(agent)} has no files for ${key}${folder ? ` at ${folder}` : ""}.`;
    throw new Refusal("not-found", message, `Install it again in ${agentName(agent)}.`);
  }
  return { folder, listed };
}

function withoutTraces(tree: SourceTree, leftOut: Set<string>): SourceTree {
  return {
    ...tree,
    *entries(folder: string): Iterable<TreeEntry> {
      for (const entry of tree.entries(folder)) {
        if (TRACES.includes(entry.name)) {
          leftOut.add(entry.path);
        } else {
          yield entry;
        }
      }
    },
  };
}

/** The plugin's files in their marketplace, as an import would find them. */
function inMarketplace({ entry, tree }: Listed, own: SourceTree): [SourceTree, at: string] {
  if (entry.source.type === "local") {
    return [grafted(tree, entry.source.folder, own), entry.source.folder];
  }
  return [besideItsEntry(entry.fields, own), OWN_FOLDER];
}

function originOf(
  plugin: AgentPlugin,
  { readsEntries }: PluginRegistry,
  entry: Listed["entry"],
  needsEntry: boolean,
): Origin | undefined {
  if (entry.source.type !== "local") {
    // Codex records the commit of the marketplace alone.
    return needsEntry
      ? undefined
      : originElsewhere(entry, readsEntries ? plugin.commit : undefined);
  }
  const origin = originInMarketplace(plugin, needsEntry ? "" : entry.source.folder);
  return needsEntry && origin !== undefined && "path" in origin
    ? { ...origin, entry: plugin.name }
    : origin;
}

/** The bytes that the agent loads, with the marketplace's entry where that is part of the plugin. */
export async function openPlugin(
  registry: PluginRegistry,
  plugin: AgentPlugin,
  { folder, listed }: Located,
): Promise<Package> {
  const source = openLocal(folder);
  const own = source.tree;
  const [whole, at] = listed && registry.readsEntries ? inMarketplace(listed, own) : [];
  const needsEntry =
    listed !== undefined &&
    whole !== undefined &&
    isDefinedByEntry({ ...listed, tree: whole }, at ?? "");
  const traces = new Set<string>();
  const opened = await openPackage(withoutTraces(needsEntry ? whole : own, traces), {
    kind: "plugin",
    folderName: plugin.name,
    entry: needsEntry ? plugin.name : undefined,
    tracked: needsEntry ? async () => undefined : trackedAround(source, ""),
  });
  const leftOut = [...traces].map((path): LeftOut => ({ path, reason: "cache" }));
  return {
    ...opened,
    snapshot: { ...opened.snapshot, leftOut: [...opened.snapshot.leftOut, ...leftOut] },
    origin: listed && originOf(plugin, registry, listed.entry, needsEntry),
  };
}
