import { setTimeout as sleep } from "node:timers/promises";
import type { Dispatcher, Headers, Response } from "undici";
import { Refusal } from "../../../shared/failure.ts";
import { IS_PACKAGED } from "../installation.ts";
import { assertNotCancelled } from "./cancel.ts";
import type { Access } from "./source.ts";

const SILENCE_MS = 20_000;
const TOTAL_MS = 600_000;
const RETRY_PAUSES_MS = [250, 1000];
const LONGEST_WAIT_SECONDS = 5;
/** Error pages are longer than many a file. */
const ERROR_BYTES = 64 * 1024;
// The fuse that keeps NODE_OPTIONS out of the desktop build keeps this variable out too.
const NAME_CERTIFICATE = IS_PACKAGED
  ? "If your network inspects TLS, install Plugseal with npm, and name the certificate in NODE_EXTRA_CA_CERTS."
  : "If your network inspects TLS, name its certificate in NODE_EXTRA_CA_CERTS.";
const CHECK_NETWORK = "Check your connection and proxy settings, or import a local folder.";

interface Request {
  url: URL;
  headers: Record<string, string>;
  maxBytes: number;
}

export interface Reply {
  status: number;
  headers: Headers;
  /** Undefined when it is longer than allowed, at which point the download stopped. */
  body: Buffer | undefined;
}

/** Each takes the place of its environment variable. */
interface Proxies {
  httpProxy?: string;
  httpsProxy?: string;
  noProxy?: string;
}

/** What a source's own settings say about reaching it. */
export interface Route extends Proxies {
  /** PEM certificates, trusted in place of the usual authorities. */
  ca?: Buffer;
}

export type Get = (request: Request) => Promise<Reply>;

async function readBody(
  { body }: Response,
  limit: number,
  onData: () => void,
): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    onData();
    size += chunk.length;
    if (size > limit) {
      return undefined;
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Gives only the code of the cause, whose message could hold a header or a proxy's password. */
function unreachable({ host }: URL, error: unknown, timedOut: boolean): Refusal {
  const code = (error as { cause?: { code?: unknown } } | undefined)?.cause?.code;
  if (timedOut || code === "UND_ERR_CONNECT_TIMEOUT" || code === "ETIMEDOUT") {
    return new Refusal("timeout", `${host} did not answer in time.`, CHECK_NETWORK);
  }
  const reason = typeof code === "string" ? ` (${code})` : "";
  const hint = /CERT|SIGNATURE/.test(reason) ? NAME_CERTIFICATE : CHECK_NETWORK;
  return new Refusal("offline", `${host} could not be reached${reason}.`, hint);
}

/** The system may have to fetch and run a script to answer, which can hang. */
export async function systemProxy(access: Access, url: URL): Promise<string | undefined> {
  const { signal } = access;
  assertNotCancelled(signal);
  let giveUp = (): void => undefined;
  const givenUp = new Promise<never>((_resolve, reject) => {
    const message = `The system did not say in time which proxy to use for ${url.host}.`;
    giveUp = () => reject(new Refusal("timeout", message, CHECK_NETWORK));
  });
  const silence = setTimeout(giveUp, SILENCE_MS);
  signal?.addEventListener("abort", giveUp);
  try {
    return await Promise.race([access.proxyFor?.(url.href), givenUp]);
  } catch (error) {
    assertNotCancelled(signal);
    throw error;
  } finally {
    clearTimeout(silence);
    signal?.removeEventListener("abort", giveUp);
  }
}

export async function createDispatcher(
  proxy: string | undefined,
  fromEnvironment: boolean,
  { ca, ...overrides }: Route = {},
): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent, ProxyAgent } = await import("undici");
  const tls = ca && { connect: { ca }, requestTls: { ca }, proxyTls: { ca } };
  try {
    if (fromEnvironment) {
      return new EnvHttpProxyAgent({ ...overrides, ...tls });
    }
    return proxy === undefined ? new Agent(tls) : new ProxyAgent({ uri: proxy, ...tls });
  } catch {
    throw new Refusal(
      "offline",
      "The address of the proxy is not a URL that Plugseal can use.",
      "Correct HTTPS_PROXY, HTTP_PROXY or the system's setting, as in http://proxy.example:8080.",
    );
  }
}

/** How long to wait before asking again, if asking again could help. */
function retryPause({ status, headers }: Reply, usualMs: number): number | undefined {
  const seconds = Number(headers.get("retry-after") ?? Number.NaN);
  if (status >= 500) {
    return usualMs;
  }
  const isBrief = (status === 403 || status === 429) && seconds <= LONGEST_WAIT_SECONDS;
  return isBrief ? Math.max(0, seconds) * 1000 : undefined;
}

/** GET within bounds of size and time, with a few retries. It follows no redirect. */
export function createGet(access: Access, route?: Route): Get {
  const dispatchers = new Map<string | undefined, Promise<Dispatcher>>();

  async function dispatcherFor(url: URL): Promise<Dispatcher> {
    const asksSystem = access.proxyFor !== undefined && route?.httpsProxy === undefined;
    const proxy = asksSystem ? await systemProxy(access, url) : undefined;
    const dispatcher = dispatchers.get(proxy) ?? createDispatcher(proxy, !asksSystem, route);
    dispatchers.set(proxy, dispatcher);
    return dispatcher;
  }

  async function getOnce({ url, headers, maxBytes }: Request): Promise<Reply> {
    const { fetch } = await import("undici");
    const dispatcher = await dispatcherFor(url);
    const { signal } = access;
    assertNotCancelled(signal);
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const silence = setTimeout(abort, SILENCE_MS);
    const total = setTimeout(abort, TOTAL_MS);
    signal?.addEventListener("abort", abort);
    try {
      const response = await fetch(url, {
        headers: { "user-agent": "Plugseal", ...headers },
        redirect: "manual",
        signal: stop.signal,
        dispatcher,
      });
      const limit = response.ok ? maxBytes : ERROR_BYTES;
      const body = await readBody(response, limit, () => silence.refresh());
      return { status: response.status, headers: response.headers, body };
    } catch (error) {
      if (stop.signal.aborted) {
        // A connection that is still being made would outlive its request, and hold the process.
        dispatchers.clear();
        await dispatcher.destroy();
      }
      assertNotCancelled(signal);
      throw unreachable(url, error, stop.signal.aborted);
    } finally {
      clearTimeout(silence);
      clearTimeout(total);
      signal?.removeEventListener("abort", abort);
    }
  }

  async function wait(ms: number): Promise<void> {
    const { signal } = access;
    await sleep(ms, undefined, { signal }).catch(() => assertNotCancelled(signal));
  }

  return async (request: Request): Promise<Reply> => {
    for (const usualMs of RETRY_PAUSES_MS) {
      let pauseMs = usualMs;
      try {
        const reply = await getOnce(request);
        const pause = retryPause(reply, usualMs);
        if (pause === undefined) {
          return reply;
        }
        pauseMs = pause;
      } catch (error) {
        if (!(error instanceof Refusal) || error.code !== "offline") {
          throw error;
        }
      }
      await wait(pauseMs);
    }
    return getOnce(request);
  };
}
