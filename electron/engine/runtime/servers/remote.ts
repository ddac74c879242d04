import { setTimeout as sleep } from "node:timers/promises";
import {
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import type { McpTransport } from "../../../../shared/extension.ts";
import { createDispatcher } from "../../sources/http.ts";
import type { Server } from "../../trust/approved.ts";
import { canSignIn } from "../../trust/sign-in.ts";
import { Bearer } from "../sign-in/bearer.ts";
import type { Network } from "../sign-in/oauth-fetch.ts";
import { endpointOf } from "./endpoint.ts";
import type { Link } from "./handshake.ts";
import type { Fill } from "./placeholders.ts";
import { guardedFetch } from "./remote-fetch.ts";
import type { Supervisor } from "./supervisor.ts";

type Remote = Exclude<McpTransport, { type: "stdio" }>;

const FAREWELL_MS = 1000;

export async function openRemote(
  server: Server,
  declared: Remote,
  fill: Fill,
  network: Network,
  supervisor: Supervisor,
): Promise<Link> {
  const { policy, proxyFor } = network;
  const { url, headers } = endpointOf(server, fill);
  const bearer = canSignIn(server.contribution)
    ? new Bearer(server, url, network, supervisor)
    : undefined;
  const agent = await createDispatcher(await proxyFor?.(url.href), proxyFor === undefined);
  // A stream of notifications may rightly be silent for hours.
  const dispatcher = agent.compose(
    (dispatch) => (request, handler) => dispatch({ ...request, bodyTimeout: 0 }, handler),
  );
  const guarded = guardedFetch(dispatcher, policy, supervisor);
  const options = { fetch: bearer?.around(guarded) ?? guarded, requestInit: { headers } };
  let current: Transport | undefined;

  function transport(): Transport {
    if (declared.type === "http") {
      current = new StreamableHTTPClientTransport(url, options) as Transport;
      return current;
    }
    current = new SSEClientTransport(url, options);
    current.onerror = (error: Error): void => {
      // The session lives in this stream, so opening it again would not bring it back.
      if (error instanceof SseError) {
        supervisor.fail(`has no event stream: ${supervisor.describe(error)}`);
      }
    };
    return current;
  }

  async function close(): Promise<void> {
    if (current instanceof StreamableHTTPClientTransport && current.sessionId !== undefined) {
      // On a transport of its own, as the first one is closed at once to end its calls.
      const { sessionId, protocolVersion } = current;
      const last = new StreamableHTTPClientTransport(url, {
        ...options,
        sessionId,
        protocolVersion,
      });
      const farewell = last.terminateSession().catch(() => {});
      await Promise.race([farewell, sleep(FAREWELL_MS, undefined, { ref: false })]);
    }
    await Promise.all([agent.destroy(), bearer?.settled()]);
  }

  return { transport, close };
}
