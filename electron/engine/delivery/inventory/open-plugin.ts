import { existsSync } from "node:fs";
import { join } from "node:path";
import { agentName } from "../../../../shared/agent-names.ts";
import type { AgentId } from "../../../../shared/delivery.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { LeftOut, Origin } from "../../../../shared/review.ts";
import type { AgentPlugin, PluginRegistry } from "../../agents/installed-plugins.ts";
import { createSnapshot } from "../../base/snapshot/snapshot.ts";
import { childPath, type SourceTree, type TreeEntry } from "../../base/snapshot/tree.ts";
import { findListed, isDefinedByEntry, type Listed } from "../../formats/listed.ts";
import { CLAUDE_MARKETPLACE, CODEX_MARKETPLACE } from "../../formats/manifests.ts";
import { openPackage, type Package } from "../../formats/package.ts";
import { openLocal } from "../../sources/local.ts";
import { snapshotTree } from "../../sources/snapshot-tree.ts";
import { trackedAround } from "../../sources/surroundings.ts";
import { jsonFile } from "../native/package.ts";
import { originElsewhere, originInMarketplace } from "./plugin-origin.ts";

/** What an agent, or a hook that it ran, writes among a plugin's files. */
const TRACES = [".in_use", ".orphaned_at", "__pycache__"];

/** The folder that a plugin of another repository gets beside its entry. */
const OWN_FOLDER = "plugin";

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

/** `outer`, with `inner` in the place of one of its folders. */
function grafted(outer: SourceTree, at: string, inner: SourceTree): SourceTree {
  if (at === "") {
    return inner;
  }
  const isInner = (path: string): boolean => `${path}/`.startsWith(`${at}/`);
  const within = (path: string): string => path.slice(at.length + 1);
  return {
    name: outer.name,
    entries: (folder) =>
      isInner(folder)
        ? [...inner.entries(within(folder))].map((each) => ({
            ...each,
            path: childPath(at, each.path),
          }))
        : outer.entries(folder),
    async read(files: TreeEntry[]): Promise<Uint8Array[]> {
      const bytes: Uint8Array[] = [];
      for (const file of files) {
        const own = { ...file, path: within(file.path) };
        bytes.push(...(await (isInner(file.path) ? inner.read([own]) : outer.read([file]))));
      }
      return bytes;
    },
  };
}

/** The plugin's files in their marketplace, as an import would find them. */
function inMarketplace({ entry, tree }: Listed, own: SourceTree): [SourceTree, at: string] {
  if (entry.source.type === "local") {
    return [grafted(tree, entry.source.folder, own), entry.source.folder];
  }
  const plugins = [{ ...entry.fields, source: `./${OWN_FOLDER}` }];
  const files = [jsonFile(CLAUDE_MARKETPLACE, { plugins }), jsonFile(`${OWN_FOLDER}/.keep`, {})];
  return [grafted(snapshotTree(own.name, createSnapshot(files)), OWN_FOLDER, own), OWN_FOLDER];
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
