import type { AgentId } from "../../../../shared/delivery.ts";
import { ADAPTERS } from "../../agents/table.ts";
import type { ConfigEntry } from "../../base/config/entry.ts";
import { foldName } from "../../base/snapshot/portable-name.ts";
import { personalWorkspace, type Workspace } from "../../base/workspace.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import type { Link, Offer } from "../../state/deliveries-schema.ts";
import { ledgerKey } from "../../state/ledger.ts";
import { switchedOffIn } from "../../trust/namesakes.ts";
import { inheritedFrom } from "../main-checkout.ts";
import type { WantedEntry } from "../plan-entries.ts";
import { entryName, marketplaceFolder, marketplaceName, pluginKey } from "./names.ts";

const KNOWN = "extraKnownMarketplaces";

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

/** Personal's plugins that this project has too, which would load twice, or has switched off. */
function hiddenKeys(workspace: Workspace, agent: AgentId, listed: Listed[]): string[] {
  if (workspace.personal) {
    return [];
  }
  const personal = personalWorkspace();
  const own = new Set(listed.map(({ id }) => foldName(id)));
  const off = switchedOffIn(workspace);
  return listedFor(agent, readDeliveries(personal).offers)
    .filter(({ id }) => own.has(foldName(id)) || off.has(ledgerKey({ kind: "plugin", id })))
    .map(({ id }) => pluginKey(personal, id));
}

/** In a worktree, the agent has the main checkout's plugins already. */
function notInherited(workspace: Workspace, agent: AgentId, listed: Listed[]): Listed[] {
  const project = inheritedFrom(workspace, agent);
  const inherited = project ? listedFor(agent, readDeliveries(project).offers) : [];
  const ids = new Set(inherited.map(({ id }) => foldName(id)));
  return listed.filter(({ id }) => !ids.has(foldName(id)));
}

export function settingsOf(workspace: Workspace, { agent, userFolder }: Link): string | undefined {
  return ADAPTERS[agent].places(workspace, userFolder).settings;
}

export function namesMarketplace(entry: ConfigEntry): boolean {
  return entry.type === "json-key" && entry.path[0] === KNOWN;
}

/** What names the marketplace, and switches its plugins on, in the agent's settings. */
export function marketplaceEntries(
  workspace: Workspace,
  link: Link,
  offers: Offer[],
): WantedEntry[] {
  const { agent } = link;
  const file = settingsOf(workspace, link);
  const listed = notInherited(workspace, agent, listedFor(agent, offers));
  if (file === undefined) {
    return [];
  }
  const setting = (where: string, path: string[], value: unknown): WantedEntry => ({
    kind: "marketplace",
    name: path.join("."),
    agents: [agent],
    entry: { file: where, type: "json-key", path, value },
  });
  const hidden = hiddenKeys(workspace, agent, listed);
  const hiding = hidden.map((key) => setting(file, ["enabledPlugins", key], false));
  if (listed.length === 0) {
    return hiding;
  }
  // Claude Code hides Personal's plugin even in a folder that it does not trust, and there takes no
  // marketplace from the project. The session would have neither plugin, and so no guard.
  const usersFile = hidden.length > 0 ? settingsOf(personalWorkspace(), link) : undefined;
  const source = { source: "directory", path: marketplaceFolder(workspace) };
  return [
    ...[file, usersFile ?? []]
      .flat()
      .map((where) => setting(where, [KNOWN, marketplaceName(workspace)], { source })),
    ...listed.map(({ id }) => setting(file, ["enabledPlugins", pluginKey(workspace, id)], true)),
    ...hiding,
  ];
}
