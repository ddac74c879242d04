import { setTimeout as sleep } from "node:timers/promises";
import {
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { giveCredential } from "../../../../shared/common-hints.ts";
import type { McpTransport } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { createDispatcher } from "../../sources/http.ts";
import type { Access } from "../../sources/source.ts";
import type { Server } from "../../trust/approved.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import type { Link } from "./handshake.ts";
import type { Fill } from "./placeholders.ts";
import { guardedFetch } from "./remote-fetch.ts";
import { aboutServer, type Supervisor, serverLabel } from "./supervisor.ts";

type Remote = Exclude<McpTransport, { type: "stdio" }>;

interface Network extends Pick<Access, "proxyFor"> {
  policy: Pick<Policy, "decide">;
}

const HEADER_VALUE = /^[\t -~\u00a0-\u00ff]*$/;
const FAREWELL_MS = 1000;

function unusable(server: Server, what: string): Refusal {
  const refusal = new Refusal(
    "invalid-input",
    `With its credentials filled in, the ${serverLabel(server)} has ${what}.`,
    giveCredential(server.sealed, server.contribution.name),
  );
  return aboutServer(server, refusal);
}

function addressOf(server: Server, text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url === undefined || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw unusable(server, "an address that is not an http or https URL without a user name");
  }
  return url;
}

function headersOf(server: Server, declared: Remote["headers"], fill: Fill): Headers {
  const headers = new Headers({ "user-agent": "Plugseal" });
  for (const [name, text] of Object.entries(declared)) {
    const value = fill(text);
    if (!HEADER_VALUE.test(value)) {
      throw unusable(server, `a line break or another odd character in its header ${name}`);
    }
    headers.set(name, value);
  }
  return headers;
}

export async function openRemote(
  server: Server,
  declared: Remote,
  fill: Fill,
  { policy, proxyFor }: Network,
  supervisor: Supervisor,
): Promise<Link> {
  const url = addressOf(server, fill(declared.url));
  const headers = headersOf(server, declared.headers, fill);
  const agent = await createDispatcher(await proxyFor?.(url.href), proxyFor === undefined);
  // A stream of notifications may rightly be silent for hours.
  const dispatcher = agent.compose(
    (dispatch) => (request, handler) => dispatch({ ...request, bodyTimeout: 0 }, handler),
  );
  const options = { fetch: guardedFetch(dispatcher, policy, supervisor), requestInit: { headers } };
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
    await agent.destroy();
  }

  return { transport, close };
}
