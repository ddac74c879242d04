import { agentName } from "../../../../shared/agent-names.ts";
import { AGENT_IDS, type AgentId } from "../../../../shared/delivery.ts";
import { type Failure, Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { Unreadable } from "../../../../shared/inventory.ts";
import type { AgentPlugin, PluginRegistry } from "../../agents/installed-plugins.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { isInside } from "../../base/files/inside.ts";
import { realTarget } from "../../base/files/real-target.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { readLedger } from "../../state/ledger.ts";
import type { LedgerRecord } from "../../state/ledger-schema.ts";
import { Destinations } from "../destinations.ts";
import { agentFiles } from "./agent-files.ts";
import { cannotAdopt } from "./definition.ts";
import { locatePlugin, openPlugin } from "./open-plugin.ts";
import {
  type Original,
  type PluginHolder,
  pluginHolders,
  unreadOriginal,
  type Wanted,
} from "./original.ts";
import { sortOptions } from "./plugin-options.ts";

interface Found {
  agent: AgentId;
  registry: PluginRegistry;
  plugin: AgentPlugin;
  /** Of a file that had to be read to know the plugin. */
  fault?: Failure;
  /** What Plugseal made of it, if a person has switched it on again since. */
  adoptedAs?: LedgerRecord;
}

/** By a receipt or by its folder, because any stranger can choose a marketplace's name. */
function isOurs(workspace: Workspace, ownKeys: Set<string>, plugin: AgentPlugin): boolean {
  const { folder } = plugin.marketplace;
  const real = (path: string): string => realTarget(path) ?? path;
  return (
    ownKeys.has(plugin.key) ||
    (folder !== undefined && isInside(real(workspace.home), real(folder)))
  );
}

function findPlugins(workspace: Workspace, unreadable: Unreadable[]): Found[] {
  const records = [...readLedger(workspace).records.values()];
  const ownKeys = new Set(
    readDeliveries(workspace).entries.flatMap(({ receipt: { entry } }) =>
      entry.type === "json-key" ? entry.path.slice(-1) : [],
    ),
  );
  return AGENT_IDS.flatMap((agent): Found[] => {
    const registry = ADAPTERS[agent].installedPlugins;
    if (registry === undefined) {
      return [];
    }
    const { read, faults } = agentFiles(workspace, agent);
    const plugins = registry.find(workspace, read);
    unreadable.push(...faults);
    return plugins.flatMap((plugin): Found[] => {
      const adoptedAs = records.find(({ adoptedFrom }) =>
        adoptedFrom?.some((each) => each.agent === agent && each.key === plugin.key),
      );
      const isManaged = isOurs(workspace, ownKeys, plugin) || (adoptedAs && !plugin.isOn);
      return isManaged ? [] : [{ agent, registry, plugin, fault: faults[0]?.error, adoptedAs }];
    });
  });
}

function obstacleTo(workspace: Workspace, found: Found): Refusal | undefined {
  const { agent, registry, plugin, adoptedAs } = found;
  const name = agentName(agent);
  if (adoptedAs !== undefined) {
    return new Refusal(
      "name-taken",
      `It was adopted, and is switched on in ${name} again, so it may load twice.`,
      suggest(`Switch ${plugin.key} off there. Or undo the adoption.`, "adopt --undo", adoptedAs),
    );
  }
  if (plugin.forcedBy !== undefined) {
    const why = `${plugin.forcedBy} keeps it switched on, so it would load twice.`;
    return cannotAdopt(why, "Ask your administrator to take it out of that file.");
  }
  if (!plugin.isOn) {
    return cannotAdopt(`It is switched off in ${name}.`, `Switch ${plugin.key} on there first.`);
  }
  const { file } = registry.switchOf(workspace, plugin.key);
  // A file outside the workspace is the user's own, and cannot have come with a clone.
  return isInside(workspace.root, file)
    ? new Destinations(workspace).follow(file).refusal
    : undefined;
}

async function readPlugin(workspace: Workspace, found: Found): Promise<Original> {
  const { agent, registry, plugin, fault } = found;
  const { file } = registry.switchOf(workspace, plugin.key);
  const holder: PluginHolder = { type: "plugin", path: file, agents: [agent], agent, plugin };
  const original = unreadOriginal("plugin", plugin.name, [holder]);
  try {
    const located = await locatePlugin(agent, registry, plugin);
    holder.path = located.folder;
    const content = await openPlugin(registry, plugin, located);
    const { read, faults } = agentFiles(workspace, agent);
    const options = registry.options?.(plugin.key, read) ?? {};
    return {
      ...original,
      description: content.extension.description,
      content,
      ...sortOptions(content, options),
      stamp: sha256(JSON.stringify([content.snapshot.digest, content.origin, options])),
      error: fault ?? faults[0]?.error ?? obstacleTo(workspace, found)?.toFailure(),
    };
  } catch (error) {
    const failure = expectedFailure(error);
    return { ...original, error: fault ?? failure };
  }
}

/** The same bytes in two agents are one original. Any other namesake that is on is its rival. */
function merged(namesakes: Original[]): Original[] {
  const originals: Original[] = [];
  for (const original of namesakes) {
    const same = originals.find(
      ({ content, error, holders }) =>
        !error &&
        !original.error &&
        content?.snapshot.digest === original.content?.snapshot.digest &&
        holders[0]?.agents[0] !== original.holders[0]?.agents[0],
    );
    if (same === undefined) {
      originals.push(original);
    } else {
      same.holders.push(...original.holders);
      same.stamp = sha256(same.stamp + original.stamp);
    }
  }
  const switchedOn = originals.flatMap(pluginHolders).filter(({ plugin }) => plugin.isOn);
  return originals.map((original) => ({
    ...original,
    rivals: switchedOn.filter((holder) => !pluginHolders(original).includes(holder)),
  }));
}

/** One name at a time, so that the files of all plugins are never in memory together. */
export async function* readPlugins(
  workspace: Workspace,
  wanted: Wanted,
  unreadable: Unreadable[],
): AsyncGenerator<Original> {
  const all = findPlugins(workspace, unreadable);
  const isWanted = ({ plugin }: { plugin: AgentPlugin }): boolean =>
    wanted(plugin.name) || wanted(plugin.key);
  for (const name of new Set(all.filter(isWanted).map(({ plugin }) => plugin.name))) {
    const namesakes: Original[] = [];
    for (const found of all.filter(({ plugin }) => plugin.name === name)) {
      namesakes.push(await readPlugin(workspace, found));
    }
    yield* merged(namesakes).filter((original) => pluginHolders(original).some(isWanted));
  }
}
