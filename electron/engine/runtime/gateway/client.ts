import {
  CLIENT_INFO_META_KEY,
  type Implementation,
  type JSONRPCRequest,
  type Result,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { AGENT_IDS, type AgentId } from "../../../../shared/delivery.ts";
import { CLIENT_NAMES } from "../../agents/client-names.ts";

type Handler = (request: JSONRPCRequest, context: ServerContext) => Promise<Result>;

/** It is the client's own word, so it may only ever make the gateway serve less. */
export function agentBehind(server: Server, context: ServerContext): AgentId | undefined {
  const envelope = context.mcpReq.envelope as Record<string, Implementation> | undefined;
  const client = envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
  return AGENT_IDS.find((agent) => CLIENT_NAMES[agent].includes(client?.name ?? ""));
}

/** Words its instructions once the client has said who it is. */
export class InstructingServer extends Server {
  instructionsFor?: (context: ServerContext) => string;

  protected override _wrapHandler(method: string, handler: Handler): Handler {
    const greet: Handler = async (request, context) => ({
      ...(await handler(request, context)),
      instructions: this.instructionsFor?.(context),
    });
    const isGreeting = method === "initialize" || method === "server/discover";
    return super._wrapHandler(method, isGreeting ? greet : handler);
  }
}
