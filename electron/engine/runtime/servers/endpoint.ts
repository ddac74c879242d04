import { giveCredential } from "../../../../shared/common-hints.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { Server } from "../../trust/approved.ts";
import type { Fill } from "./placeholders.ts";
import { aboutServer, serverLabel } from "./supervisor.ts";

/** Where a remote server is, and what it is sent, with its credentials filled in. */
export interface Endpoint {
  type: "http" | "sse";
  url: URL;
  headers: Headers;
}

const HEADER_VALUE = /^[\t -~\u00a0-\u00ff]*$/;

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

function headersOf(server: Server, declared: Record<string, string>, fill: Fill): Headers {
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

export function endpointOf(server: Server, fill: Fill): Endpoint {
  const { transport } = server.contribution;
  if (transport.type === "stdio") {
    throw new Error("A program has no address.");
  }
  const url = addressOf(server, fill(transport.url));
  return { type: transport.type, url, headers: headersOf(server, transport.headers, fill) };
}
