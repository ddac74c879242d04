import { agentName } from "../../../shared/agent-names.ts";
import type { AgentId, OmittedPart } from "../../../shared/delivery.ts";
import type { McpConfig } from "../agents/adapter.ts";
import { runsPlugins } from "../agents/hooking.ts";
import { ADAPTERS } from "../agents/table.ts";
import { GATEWAY } from "../agents/tool-names.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Deliveries, Link, Offer, OfferedServer } from "../state/deliveries-schema.ts";
import { type Ledger, ledgerKey } from "../state/ledger.ts";
import { shownPath } from "./destinations.ts";
import { heldElsewhere } from "./holders.ts";
import { launcherPath } from "./launcher.ts";
import type { WantedEntry } from "./plan-entries.ts";
import { type ConfiguredServer, configuredServers, deliveriesAround } from "./server-configs.ts";
import type { Survey } from "./survey.ts";

/** Codex skips a server with any other name, and two underscores part a server from its tool. */
const PLAIN_NAME = /^(?!.*__)[\w-]+$/;
const FREE_IT = "To free the name, rename or remove the other server, and sync again.";
const NAME_PART = "The name of the server ";

interface Obstacle {
  reason: string;
  hint?: string;
}

interface Claim {
  offer: Offer;
  server: OfferedServer;
}

/** What an agent starts in place of one of a plugin's servers. */
export function relayEntry(
  workspace: Workspace,
  agent: AgentId,
  { id, server }: { id: string; server: string },
): object {
  // Personal's serves whichever project the agent was started in.
  const where = workspace.personal ? [] : ["-C", workspace.root];
  return ADAPTERS[agent].serverEntry(launcherPath(workspace.home), ["serve", id, server, ...where]);
}

/** Names that differ only in this way give tools the same names. */
function folded(name: string): string {
  return name.toLowerCase().replace(/\W/g, "_");
}

/** By hand, it would have an entry in this agent's config. */
function wantsEntry(agent: AgentId, { from }: OfferedServer): boolean {
  return from === "config" || (from === "tree" && !runsPlugins(agent));
}

/** A name passes on the user's rules about it, so an adopted server and then its holder keep it. */
function claimsOf(agent: AgentId, offers: Offer[], { entries }: Deliveries): Claim[] {
  const holds = ({ id, name }: OfferedServer): boolean =>
    entries.some(
      ({ relay, agents }) => relay?.id === id && relay.server === name && agents.includes(agent),
    );
  const rank = ({ server }: Claim): number =>
    2 * Number(server.from === "config") + Number(holds(server));
  return offers
    .filter(({ holds: blockers }) => !blockers.some((each) => each.agent === agent))
    .flatMap((offer) => (offer.servers ?? []).map((server) => ({ offer, server })))
    .filter(({ server }) => wantsEntry(agent, server))
    .sort((one, other) => rank(other) - rank(one));
}

/** Why the agent's config cannot have it under its name, whatever other plugins want. */
function obstacleTo(
  { workspace, places }: Survey,
  config: McpConfig,
  { id, name, from }: OfferedServer,
  namesakes: ConfiguredServer[],
): Obstacle | undefined {
  const isAdopted = from === "config";
  const isTakenAsIs = isAdopted && config.type === "json-key";
  if (folded(name) === GATEWAY || !(isTakenAsIs || PLAIN_NAME.test(name))) {
    return { reason: "That name cannot be used in its config." };
  }
  const [sharer] =
    [...places].find(([other, its]) => runsPlugins(other) && its.gateway.file === config.file) ??
    [];
  if (sharer !== undefined && !isAdopted) {
    return {
      reason: `${agentName(sharer)} reads ${shownPath(workspace, config.file)} too, and would get it twice.`,
    };
  }
  // An adopted server hid one of the user's before, as it does now.
  const rival = namesakes.find(({ relay, personal }) =>
    personal === workspace.personal ? relay === undefined : relay?.id !== id && !isAdopted,
  );
  return (
    rival && {
      reason: `${shownPath(workspace, rival.file)} has another server of that name.`,
      hint: FREE_IT,
    }
  );
}

function fallback({ name, from }: OfferedServer, { reason, hint }: Obstacle): OmittedPart {
  // In the gateway, an adopted server would escape the user's rules about it.
  const instead =
    from === "config"
      ? "An adopted server is given only under its own name."
      : "Its tools come from the gateway, under other names.";
  return { part: `${NAME_PART}${name}`, reason: `${reason} ${instead}`, hint };
}

function relaysFor(
  survey: Survey,
  { agent, userFolder }: Link,
  offers: Offer[],
  state: Deliveries,
): WantedEntry[] {
  const { workspace } = survey;
  const claims = claimsOf(agent, offers, state);
  if (claims.length === 0) {
    return [];
  }
  const config = ADAPTERS[agent].places(workspace, userFolder).gateway;
  const configured = configuredServers(
    agent,
    deliveriesAround(workspace),
    heldElsewhere(workspace),
  );
  const holders = new Map<string, string>();
  return claims.flatMap(({ offer, server }): WantedEntry[] => {
    const { id, name } = server;
    const holder = holders.get(folded(name));
    const namesakes = configured.filter((each) => folded(each.name) === folded(name));
    const why =
      holder === undefined
        ? obstacleTo(survey, config, server, namesakes)
        : { reason: `A server of ${holder} has that name.`, hint: FREE_IT };
    if (why !== undefined) {
      offer.omissions.push({ agent, ...fallback(server, why) });
      return [];
    }
    holders.set(folded(name), id);
    const relay = { id, server: name };
    const path = [...config.key, name];
    const entry = {
      file: config.file,
      type: config.type,
      path,
      value: relayEntry(workspace, agent, relay),
    };
    return server.approved
      ? [{ kind: "server", name: path.join("."), agents: [agent], entry, relay }]
      : [];
  });
}

/** An entry for each server that can have its own name. The others' offers are told why not. */
export function placeRelays(survey: Survey, offers: Offer[], state: Deliveries): WantedEntry[] {
  for (const offer of offers) {
    // A stored offer has the reasons of the last plan.
    offer.omissions = offer.omissions.filter(({ part }) => !part.startsWith(NAME_PART));
  }
  return survey.links.flatMap((link) => relaysFor(survey, link, offers, state));
}

export function withAdoptedRules(relays: WantedEntry[], { records }: Ledger): WantedEntry[] {
  return relays.map((wanted) => {
    const record = wanted.relay && records.get(ledgerKey({ kind: "plugin", id: wanted.relay.id }));
    return { ...wanted, adoptedRules: record?.toolRules };
  });
}

/** For an offer that `placeRelays` has seen. */
export function hasOwnEntry(
  { servers = [], omissions }: Offer,
  agent: AgentId,
  name: string,
): boolean {
  const isWanted = servers.some((server) => server.name === name && wantsEntry(agent, server));
  return (
    isWanted &&
    !omissions.some((each) => each.agent === agent && each.part === `${NAME_PART}${name}`)
  );
}
