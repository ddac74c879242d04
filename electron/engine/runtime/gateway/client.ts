import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  type JSONRPCRequest,
  type Result,
  Server,
  type ServerCapabilities,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { AGENT_IDS, type AgentId } from "../../../../shared/delivery.ts";
import { CLIENT_NAMES } from "../../agents/client-names.ts";
import type { Abilities } from "../servers/caller.ts";

type Handler = (request: JSONRPCRequest, context: ServerContext) => Promise<Result>;

export const CAPABILITIES: ServerCapabilities = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true },
};

/** A client that is gone, or is not listening, loses nothing: every call is checked anyway. */
export function announceChange(server: Server | undefined): void {
  void Promise.allSettled([
    server?.sendToolListChanged(),
    server?.sendPromptListChanged(),
    server?.sendResourceListChanged(),
  ]);
}

/** It is the client's own word, so it may only ever make the gateway serve less. */
export function agentBehind(server: Server, context: ServerContext): AgentId | undefined {
  const envelope = context.mcpReq.envelope as Record<string, Implementation> | undefined;
  const client = envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
  return AGENT_IDS.find((agent) => CLIENT_NAMES[agent].includes(client?.name ?? ""));
}

/** The new generation says so in each request, and the old one as it connects. */
export function abilitiesOf(server: Server, context: ServerContext): Abilities {
  const envelope = context.mcpReq.envelope as Record<string, ClientCapabilities> | undefined;
  const { roots, elicitation } =
    envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities() ?? {};
  return {
    roots: roots !== undefined,
    elicitation: elicitation !== undefined && (elicitation.form !== undefined || !elicitation.url),
  };
}

/** Learns what its client can do, and words its instructions once that has said who it is. */
export class InstructingServer extends Server {
  instructionsFor?: (context: ServerContext) => Promise<string | undefined>;
  onAbilities?: (abilities: Abilities) => void;

  protected override _wrapHandler(method: string, handler: Handler): Handler {
    const greet: Handler = async (request, context) => {
      const greeting = await handler(request, context);
      this.onAbilities?.(abilitiesOf(this, context));
      return { ...greeting, instructions: await this.instructionsFor?.(context) };
    };
    const serve: Handler = (request, context) => {
      this.onAbilities?.(abilitiesOf(this, context));
      return handler(request, context);
    };
    const isGreeting = method === "initialize" || method === "server/discover";
    return super._wrapHandler(method, isGreeting ? greet : serve);
  }
}
