import type { AgentId } from "../../../../shared/delivery.ts";
import { foldName } from "../../base/snapshot/portable-name.ts";
import { personalWorkspace, type Workspace } from "../../base/workspace.ts";
import type { Offer } from "../../state/deliveries-schema.ts";
import { readLedger } from "../../state/ledger.ts";
import type { WantedEntry } from "../plan-entries.ts";
import { entryName, marketplaceFolder, marketplaceName, pluginKey } from "./names.ts";

interface Listed {
  id: string;
  /** The name of its copy's folder. */
  copy: string;
}

export function listedFor(agent: AgentId, offers: Offer[]): Listed[] {
  return offers.flatMap(({ extension, items }) =>
    items
      .filter((item) => item.agent === agent && item.kind === "plugin")
      .map(({ name }) => ({ id: extension.slice("plugin:".length), copy: name })),
  );
}

/** An entry says only where its plugin is. All else is in the copy's own manifest. */
export function marketplaceText(workspace: Workspace, listed: Listed[]): string {
  const plugins = listed.map(({ id, copy }) => {
    return { name: entryName(id), source: `./${copy}/${entryName(id)}` };
  });
  const marketplace = { name: marketplaceName(workspace), owner: { name: "Plugseal" }, plugins };
  return `${JSON.stringify(marketplace, null, 2)}\n`;
}

/** Personal's plugins that this project has too. They would load twice. */
function hiddenKeys(workspace: Workspace, listed: Listed[]): string[] {
  if (workspace.personal) {
    return [];
  }
  const personal = personalWorkspace();
  const own = new Set(listed.map(({ id }) => foldName(id)));
  return [...readLedger(personal).records.values()]
    .filter(({ kind, id, enabled }) => kind === "plugin" && enabled && own.has(foldName(id)))
    .map(({ id }) => pluginKey(personal, id));
}

/** What names the marketplace, and switches its plugins on, in the agent's settings. */
export function marketplaceEntries(
  workspace: Workspace,
  agent: AgentId,
  file: string | undefined,
  offers: Offer[],
): WantedEntry[] {
  const listed = listedFor(agent, offers);
  if (file === undefined || listed.length === 0) {
    return [];
  }
  const setting = (path: string[], value: unknown): WantedEntry => ({
    kind: "marketplace",
    name: path.join("."),
    agents: [agent],
    entry: { file, type: "json-key", path, value },
  });
  const source = { source: "directory", path: marketplaceFolder(workspace) };
  return [
    setting(["extraKnownMarketplaces", marketplaceName(workspace)], { source }),
    ...listed.map(({ id }) => setting(["enabledPlugins", pluginKey(workspace, id)], true)),
    ...hiddenKeys(workspace, listed).map((key) => setting(["enabledPlugins", key], false)),
  ];
}
