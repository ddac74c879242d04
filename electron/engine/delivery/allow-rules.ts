import type { AgentId } from "../../../shared/delivery.ts";
import { ADAPTERS } from "../agents/table.ts";
import { inPlugin, mcpSpellings } from "../agents/tool-names.ts";
import { inspectEntry } from "../base/config/entry.ts";
import { readConfig } from "../base/config/file.ts";
import { isInside } from "../base/files/inside.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Offer, OfferedServer, OwnedEntry } from "../state/deliveries-schema.ts";
import { type Ledger, ledgerKey } from "../state/ledger.ts";
import { readPins } from "../trust/approved-tools.ts";
import type { WantedEntry } from "./plan-entries.ts";
import { hasOwnEntry } from "./relays.ts";
import type { Survey } from "./survey.ts";

interface Planning {
  survey: Survey;
  ledger: Ledger;
  owned: OwnedEntry[];
  mayBeTracked(path: string): boolean;
}

function ruleFor(server: string): string {
  return mcpSpellings(server)[0] ?? "";
}

/** What the agent calls a server that it reaches through a relay. */
function relayName(
  { personal }: Workspace,
  agent: AgentId,
  offer: Offer,
  server: OfferedServer,
): string | undefined {
  if (hasOwnEntry(offer, agent, server.name)) {
    // Among the user's settings, the rule would also cover any project's server of that name.
    return personal ? undefined : server.name;
  }
  const isWhole = offer.items.some((item) => item.agent === agent && item.kind === "plugin");
  return isWhole && server.from !== "config" ? inPlugin(server.plugin, server.name) : undefined;
}

function plugsealAsks(
  { survey, ledger }: Planning,
  { extension }: Offer,
  { id, name }: OfferedServer,
): boolean {
  const { boundaries = [] } = ledger.records.get(ledgerKey({ kind: "plugin", id })) ?? {};
  return boundaries
    .filter((each) => each.id === `mcp:${name}`)
    .some(
      ({ hash }) =>
        readPins(survey.workspace, { extension, server: name, boundary: hash })?.asks ===
        "plugseal",
    );
}

/** A rule of the user's own stays theirs, and none of ours may reach a teammate in a commit. */
function mayWrite(
  { survey, owned, mayBeTracked }: Planning,
  { name, entry }: WantedEntry,
): boolean {
  const { path } = survey.destinations.follow(entry.file);
  if (isInside(survey.workspace.root, path) && mayBeTracked(path)) {
    return false;
  }
  return (
    owned.some((each) => each.name === name) || inspectEntry(readConfig(path), entry) === "absent"
  );
}

/**
 * Where the user chose that Plugseal asks, the agent is told not to ask as well. Its own rules that
 * ask or deny come before these. For offers that `placeRelays` has seen.
 */
export function allowRules(planning: Planning, offers: Offer[]): WantedEntry[] {
  const { workspace, places } = planning.survey;
  const servers = offers.flatMap((offer) =>
    (offer.servers ?? []).filter(({ approved }) => approved).map((server) => ({ offer, server })),
  );
  return [...places].flatMap(([agent, { settings: file }]) =>
    servers.flatMap(({ offer, server }) => {
      const path = ADAPTERS[agent].allowRules;
      const value = ruleFor(relayName(workspace, agent, offer, server) ?? "");
      // Two more underscores would make it a rule about a tool of some other server.
      if (file === undefined || path === undefined || !/^mcp__(?!.*__)./.test(value)) {
        return [];
      }
      const wanted: WantedEntry = {
        kind: "permission",
        name: [...path, value].join("."),
        agents: [agent],
        entry: { file, type: "json-item", path, value },
      };
      try {
        return plugsealAsks(planning, offer, server) && mayWrite(planning, wanted) ? [wanted] : [];
      } catch (error) {
        // Without the rule the agent asks too, which is safe.
        expectedFailure(error);
        return [];
      }
    }),
  );
}
