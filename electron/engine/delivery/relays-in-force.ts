import type { AgentId } from "../../../shared/delivery.ts";
import { inPlugin, mcpSpellings } from "../agents/tool-names.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Deliveries, Offer } from "../state/deliveries-schema.ts";
import { configuredServers, deliveriesAround } from "./server-configs.ts";

interface RelayInForce {
  id: string;
  server: string;
  /** What the agent calls it. */
  name: string;
}

/** Whether all that an extension became for this agent is recorded as written. */
export function isWritten(
  { copies }: Deliveries,
  { extension, items }: Offer,
  agent: AgentId,
): boolean {
  const own = copies.filter((copy) => copy.extension === extension && copy.agents.includes(agent));
  const wanted = items.filter((item) => item.agent === agent);
  return (
    wanted.length > 0 && wanted.every(({ digest }) => own.some((copy) => copy.digest === digest))
  );
}

function inWholePlugins(state: Deliveries, agent: AgentId): RelayInForce[] {
  return state.offers
    .filter(({ items }) => items.some((item) => item.agent === agent && item.kind === "plugin"))
    .filter((offer) => isWritten(state, offer, agent))
    .flatMap(({ servers = [] }) => servers.filter(({ from }) => from !== "config"))
    .map(({ id, plugin, name }) => ({ id, server: name, name: inPlugin(plugin, name) }));
}

/** The servers that an agent gets through relays, and the names of all its other servers. */
export function relaysInForce(
  agent: AgentId,
  scopes: Map<Workspace, Deliveries>,
): { relays: RelayInForce[]; others: string[] } {
  const states = [...scopes.values()];
  if (!states.some(({ offers }) => offers.some(({ servers }) => servers?.length))) {
    return { relays: [], others: [] };
  }
  const configured = configuredServers(agent, scopes);
  // A project's entry hides the user's.
  const visible = configured.filter(
    ({ name, personal }) =>
      !personal || !configured.some((each) => !each.personal && each.name === name),
  );
  const entries = visible.flatMap(({ name, relay }) => (relay ? [{ ...relay, name }] : []));
  return {
    relays: [...entries, ...states.flatMap((state) => inWholePlugins(state, agent))],
    others: visible.filter(({ relay, isIntact }) => !relay || !isIntact).map(({ name }) => name),
  };
}

/** Whether a tool, by the agent's name for it, is sure to be a relay's and no other server's. */
export function goesToRelay(caller: Workspace, agent: AgentId, tool: string): boolean {
  const { relays, others } = relaysInForce(agent, deliveriesAround(caller));
  const fits = (name: string): boolean =>
    mcpSpellings(`${name}__`).some((start) => tool.startsWith(start));
  return relays.some(({ name }) => fits(name)) && !others.some(fits);
}
