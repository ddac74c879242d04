import { type FetchLike, OAuthError } from "@modelcontextprotocol/client";
import { fetch, type RequestInit as UndiciInit } from "undici";
import { Refusal } from "../../../../shared/failure.ts";
import { createDispatcher } from "../../sources/http.ts";
import type { Access } from "../../sources/source.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import { Redactor } from "../servers/redact.ts";
import { refusalFor } from "../servers/supervisor.ts";

export interface Network extends Pick<Access, "proxyFor"> {
  policy: Pick<Policy, "decide">;
}

const REQUEST_MS = 20_000;
const LARGEST_REPLY = 1024 * 1024;
const QUOTED_LENGTH = 300;
const LOOPBACK = /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

/** A server chooses these addresses. Only one on this computer may choose plain HTTP, to here. */
export function assertEncrypted(url: URL, server: URL): void {
  const isLocal =
    url.protocol === "http:" && [url, server].every((it) => LOOPBACK.test(it.hostname));
  if (url.protocol !== "https:" && !isLocal) {
    throw new Refusal(
      "denied",
      `Signing in would use ${url.protocol}//${url.host}, which is not an https address.`,
      "Use the server's https address, or tell its author.",
    );
  }
}

function assertMayConnect(url: URL, server: URL, { policy }: Network): void {
  assertEncrypted(url, server);
  const refusal = refusalFor(policy.decide({ type: "connect", url: url.href }));
  if (refusal !== undefined) {
    throw refusal;
  }
}

async function boundedBody(body: AsyncIterable<Uint8Array>, url: URL): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > LARGEST_REPLY) {
      const message = `${url.host} sent more than 1 MiB during a sign-in.`;
      throw new Refusal("limit-exceeded", message, "Tell the server's author.");
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Gives only the code of the cause, whose message could hold a proxy's password. */
function unreachable(url: URL, error: unknown): Refusal {
  const code = (error as { cause?: { code?: unknown } }).cause?.code;
  const message = `${url.host} could not be reached${typeof code === "string" ? ` (${code})` : ""}.`;
  return new Refusal(
    "offline",
    message,
    "Check your connection and proxy settings, and try again.",
  );
}

/**
 * For the requests of a sign-in, each within bounds of size and time. It adds none of the entry's
 * headers, which are meant for the server alone. Of an event stream it gives only the headers.
 */
export function oauthFetch(server: URL, network: Network, signal?: AbortSignal): FetchLike {
  const { proxyFor } = network;
  return async (address: string | URL, init: RequestInit = {}): Promise<Response> => {
    const url = new URL(address);
    assertMayConnect(url, server, network);
    const dispatcher = await createDispatcher(await proxyFor?.(url.href), proxyFor === undefined);
    const headers = new Headers(init.headers);
    headers.set("user-agent", headers.get("user-agent") ?? "Plugseal");
    const signals = [AbortSignal.timeout(REQUEST_MS), ...(signal ? [signal] : [])];
    const bounds = { signal: AbortSignal.any(signals), redirect: "manual", dispatcher };
    try {
      const reply = await fetch(url, { ...init, headers: [...headers], ...bounds } as UndiciInit);
      const isStream = /event-stream/i.test(reply.headers.get("content-type") ?? "");
      const body = reply.body && !isStream ? await boundedBody(reply.body, url) : undefined;
      const { status } = reply;
      return new Response(body && new Uint8Array(body), { status, headers: [...reply.headers] });
    } catch (error) {
      throw error instanceof Refusal ? error : unreachable(url, error);
    } finally {
      await dispatcher.destroy();
    }
  };
}

/** In words that are safe to show. A reply that could not be parsed may hold a new token. */
export function describeFault(error: unknown, secrets: string[]): string {
  if (!(error instanceof Error) || error instanceof SyntaxError || error.name === "ZodError") {
    return "Its answer is not what OAuth prescribes.";
  }
  const [said = ""] = error.message.split(": Invalid OAuth error response");
  const isCoded = error instanceof OAuthError && said !== error.code;
  const text = new Redactor(secrets).text(isCoded ? `${said} (${error.code})` : said);
  return `${text.slice(0, QUOTED_LENGTH).replace(/\s+/g, " ").replace(/\.$/, "")}.`;
}
