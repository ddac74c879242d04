import { basename } from "node:path";
import type { AgentId } from "../../../../shared/delivery.ts";
import type { JsonObject } from "../../../../shared/json-object.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { HOOKING } from "../../agents/hooking.ts";
import { GATEWAY, GATEWAY_PREFIX } from "../../agents/tool-names.ts";
import { servedIn, type Workspace } from "../../base/workspace.ts";
import { relaysInForce } from "../../delivery/relays-in-force.ts";
import {
  type ConfiguredServer,
  configuredServers,
  deliveriesAround,
} from "../../delivery/server-configs.ts";
import { demandsQuestion } from "../../delivery/tool-rules.ts";
import { readLedger } from "../../state/ledger.ts";
import { type Pins, readPins } from "../../trust/approved-tools.ts";
import { gatewayNames, MAX_TOOL_LENGTH, type Nameable } from "../gateway-names.ts";
import { isPresent } from "./presence.ts";

const BOUNDARY_PREFIX = "mcp:";

export interface AgentCall {
  /** The agent's name for it. */
  tool: string;
  input?: JsonObject;
  /** Where the agent says that it has the server from. */
  source?: string;
  /** The id of the agent's process, if it gives that. */
  process?: number;
}

interface PinnedServer {
  id: string;
  server: string;
  pins: Pins;
}

export interface PinnedTool extends PinnedServer {
  tool: string;
}

/** Agents differ in which characters of a name they keep. */
export function folded(name: string): string {
  return name.replace(/\W/g, "_");
}

/** From the ledger alone, since an agent waits for this. */
function pinnedServers(workspace: Workspace): PinnedServer[] {
  const enabled = [...readLedger(workspace).records.values()].filter((record) => record.enabled);
  return enabled.flatMap((record) =>
    record.boundaries
      .filter(({ id }) => id.startsWith(BOUNDARY_PREFIX))
      .flatMap(({ id, hash }) => {
        const server = id.slice(BOUNDARY_PREFIX.length);
        const pins = readPins(workspace, { extension: refKey(record), server, boundary: hash });
        return pins === undefined ? [] : [{ id: record.id, server, pins }];
      }),
  );
}

export function namesInGateway(item: Nameable): string[] {
  const names = [...gatewayNames([item]).keys(), ...gatewayNames([item], MAX_TOOL_LENGTH).keys()];
  return names.map((name) => GATEWAY_PREFIX + name);
}

/** The entries that decide which server this is, and how the agent treats it. */
function entriesInForce(agent: AgentId, candidates: ConfiguredServer[]): ConfiguredServer[] {
  const isHidden = ({ name, personal }: ConfiguredServer): boolean =>
    personal && candidates.some((other) => !other.personal && other.name === name);
  return HOOKING[agent].hooks?.mergesServers
    ? candidates
    : candidates.filter((each) => !isHidden(each));
}

/** In Claude Code's words. */
function sourceOf({ personal, file }: ConfiguredServer): string {
  const ofProject = basename(file) === ".mcp.json" ? "project" : "local";
  return personal ? "user" : ofProject;
}

/** The entries that a call goes by. Undefined if it could be another server's, or one demands a question. */
function entriesCalled(
  scopes: ReturnType<typeof deliveriesAround>,
  agent: AgentId,
  call: AgentCall,
): ConfiguredServer[] | undefined {
  const name = folded(call.tool);
  const entries = entriesInForce(
    agent,
    configuredServers(agent, scopes).filter((each) =>
      name.startsWith(folded(`mcp__${each.name}__`)),
    ),
  );
  const sources = entries.length > 0 ? entries.map(sourceOf) : ["plugin"];
  const isMeant = (tool: string): boolean => name.endsWith(folded(`__${tool}`));
  const isInDoubt =
    entries.some(({ isIntact, definition }) => !isIntact || demandsQuestion(definition, isMeant)) ||
    (HOOKING[agent].hooks?.namesServerSource && !sources.includes(call.source ?? ""));
  return isInDoubt ? undefined : entries;
}

export function reachesGateway(caller: Workspace, agent: AgentId, call: AgentCall): boolean {
  const entries = entriesCalled(deliveriesAround(caller), agent, call) ?? [];
  return entries.length > 0 && entries.every(({ name }) => name === GATEWAY);
}

/** The approved tools of servers that an agent's call may be for. None in any doubt. */
export function toolsCalled(caller: Workspace, agent: AgentId, call: AgentCall): PinnedTool[] {
  const name = folded(call.tool);
  const scopes = deliveriesAround(caller);
  const entries = entriesCalled(scopes, agent, call);
  if (entries === undefined) {
    return [];
  }
  const hasGateway = entries.some((each) => each.name === GATEWAY);
  const { relays } = relaysInForce(agent, scopes);

  function namesOf(pinned: PinnedTool): string[] {
    const own = relays.filter(({ id, server }) => id === pinned.id && server === pinned.server);
    return own.length === 0 && hasGateway
      ? namesInGateway({ kind: "server", parts: [pinned.id, pinned.server, pinned.tool] })
      : own.map((relay) => `mcp__${relay.name}__${pinned.tool}`);
  }

  return servedIn(caller)
    .flatMap(pinnedServers)
    .flatMap((server) => server.pins.tools.map((tool) => ({ ...server, tool: tool.name })))
    .filter((pinned) => namesOf(pinned).some((each) => folded(each) === name))
    .filter((pinned) => entries.length > 0 || isPresent(caller.home, call.process ?? 0, pinned));
}
