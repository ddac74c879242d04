import {
  Client,
  extractWWWAuthenticateParams,
  type FetchLike,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import packageJson from "../../../../package.json" with { type: "json" };
import { Refusal } from "../../../../shared/failure.ts";
import type { Endpoint } from "../servers/endpoint.ts";

/** How a server that turns a stranger down says to sign in. */
export interface Challenge {
  resourceMetadataUrl?: URL;
  scope?: string;
}

/** Knocks with no token. Undefined if the server does not ask for one straight away. */
export async function challengeOf(
  { type, url, headers }: Endpoint,
  send: FetchLike,
): Promise<Challenge | undefined> {
  let challenge: Challenge | undefined;
  let refusal: Refusal | undefined;
  const client = new Client({ name: "plugseal", version: packageJson.version }, { logger: {} });
  let stop: () => void;
  const stopped = new Promise<void>((resolve) => {
    stop = resolve;
  });
  const fetch: FetchLike = async (address, init) => {
    const reply = await send(address, init).catch((error: unknown) => {
      refusal = error instanceof Refusal ? error : undefined;
      throw error;
    });
    const isNeeded = init?.method === "POST" || type === "sse";
    if (isNeeded && reply.status === 401) {
      challenge = extractWWWAuthenticateParams(reply);
    }
    // An answer in a stream means that it let us in.
    if (isNeeded && /event-stream/i.test(reply.headers.get("content-type") ?? "")) {
      stop();
    }
    return reply;
  };
  const options = { fetch, requestInit: { headers } };
  const transport =
    type === "http"
      ? (new StreamableHTTPClientTransport(url, options) as Transport)
      : new SSEClientTransport(url, options);
  // Whatever else is wrong with the server, its first real start will say.
  const knocking = client.connect(transport).then(() => client.listTools());
  await Promise.race([knocking.catch(() => {}), stopped]);
  await transport.close();
  if (refusal !== undefined) {
    throw refusal;
  }
  return challenge;
}
