import { existsSync } from "node:fs";
import { agentName } from "../../../../shared/agent-names.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { PluginRegistry } from "../../agents/installed-plugins.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { readConfig, swapConfig } from "../../base/config/file.ts";
import { switchBack, switchedOff } from "../../base/config/switch.ts";
import { realTarget } from "../../base/files/real-target.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import type { AdoptedFrom, LedgerRecord } from "../../state/ledger-schema.ts";
import { agentFiles } from "./agent-files.ts";
import { locatePlugin } from "./open-plugin.ts";
import type { PluginHolder } from "./original.ts";
import { copyData, holdsData, managedData } from "./plugin-data.ts";

export function registryOf({ agent }: Pick<AdoptedFrom, "agent">): PluginRegistry {
  const registry = ADAPTERS[agent].installedPlugins;
  if (registry === undefined) {
    throw new Error(`${agent} installs no plugins of its own.`);
  }
  return registry;
}

/** Copies its data and switches it off. Its files stay the agent's own. */
export async function takePlugin(
  transaction: Transaction,
  id: string,
  { agent, plugin: { key } }: PluginHolder,
): Promise<AdoptedFrom> {
  const { workspace, log } = transaction;
  const registry = registryOf({ agent });
  const data = registry.dataFolder(key);
  if (holdsData(data)) {
    await copyData(transaction, id, data, managedData(workspace, agent, id));
  }
  const place = registry.switchOf(workspace, key);
  const before = readConfig(place.file);
  const { text, receipt } = switchedOff(before, place);
  // At home a linked config is the user's dotfile. In a project it may have come with a clone.
  const followLink = workspace.personal;
  log.note({ kind: "switched", ...place, receipt, followLink });
  await swapConfig(place.file, before, text, { followLink });
  return { agent, key, receipt };
}

/** Taking Plugseal's copy out must not leave the user with neither. */
export async function assertStillInstalled(
  workspace: Workspace,
  record: LedgerRecord,
  { agent, key }: AdoptedFrom,
): Promise<void> {
  const registry = registryOf({ agent });
  const { read, faults } = agentFiles(workspace, agent);
  const plugin = registry.find(workspace, read, key).find((each) => each.key === key);
  if (faults[0] !== undefined) {
    throw Refusal.from(faults[0].error);
  }
  if (plugin === undefined) {
    const name = agentName(agent);
    throw new Refusal(
      "not-found",
      `${name} no longer has ${key}, so there is no original to put back.`,
      suggest(`Install it in ${name} again, and repeat this. Or only remove it.`, "remove", record),
    );
  }
  await locatePlugin(agent, registry, plugin);
}

/** Gives it the data as it now is, and switches it on. Resolves to where its earlier data went. */
export async function returnPlugin(
  transaction: Transaction,
  id: string,
  { agent, key, receipt }: AdoptedFrom,
): Promise<string | undefined> {
  const { workspace, log } = transaction;
  const registry = registryOf({ agent });
  const data = managedData(workspace, agent, id);
  const own = registry.dataFolder(key);
  let trashed: string | undefined;
  if (existsSync(data) && realTarget(data) !== realTarget(own)) {
    trashed = await copyData(transaction, id, data, own);
    transaction.spent.push(data);
  }
  const place = registry.switchOf(workspace, key);
  const followLink = workspace.personal;
  log.note({ kind: "switched", ...place, receipt: { ...receipt, before: false }, followLink });
  await switchBack(place, receipt, followLink);
  return trashed;
}

/** A file or table that was made for the switch can go only once the deliveries have left it. */
export async function tidySwitch(workspace: Workspace, from: AdoptedFrom): Promise<void> {
  const place = registryOf(from).switchOf(workspace, from.key);
  await switchBack(place, from.receipt, workspace.personal);
}
