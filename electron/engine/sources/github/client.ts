import { Refusal } from "../../../../shared/failure.ts";
import { ifJson } from "../../base/config/if-json.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import { createGet, type Reply } from "../http.ts";
import type { Access } from "../source.ts";
import { configuredHosts } from "./hosts.ts";
import { createRawHost, type GetRaw } from "./raw-host.ts";
import { malformedReply, rateLimited, refusalFor, secondsLimited } from "./refusals.ts";

const API_HEADERS = { accept: "application/vnd.github+json", "x-github-api-version": "2022-11-28" };
/** GitHub cuts a tree off at 7 MB, and no other answer but a blob is longer. */
const MAX_REPLY_BYTES = 32 * MIB;
const MAX_REDIRECTS = 3;
const REDIRECTS = [301, 302, 307, 308];
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

interface Call {
  /** After the base URL, already encoded. */
  path: string;
  /** What is asked about, for messages. */
  subject: string;
  /** Whether the answer has the expected shape. */
  guard: (value: unknown) => boolean;
  maxBytes?: number;
}

export interface Client {
  access: Access;
  ask<Value>(call: Call): Promise<Value>;
  /** Undefined where GitHub answers with the status that, for this call, means "no such thing". */
  askIfPresent<Value>(call: Call, absent: number[]): Promise<Value | undefined>;
  /** Undefined when there is no raw host. */
  getRaw: GetRaw | undefined;
}

function authorization(token: string | undefined, url: URL): Record<string, string> {
  if (token === undefined) {
    return {};
  }
  if (!/^[!-~]+$/.test(token)) {
    throw new Refusal(
      "usage",
      "The GitHub token holds a space or another character that no token has.",
      "Copy the token again, and nothing else with it.",
    );
  }
  if (url.protocol !== "https:" && !LOOPBACK.test(url.hostname)) {
    throw new Refusal(
      "usage",
      `The token was not sent, because the connection to ${url.host} is not encrypted.`,
      "Set PLUGSEAL_GITHUB_API to an https URL.",
    );
  }
  return { authorization: `Bearer ${token}` };
}

function redirectTarget({ headers }: Reply, from: URL, subject: string): URL {
  const location = headers.get("location") ?? "";
  const target = URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  if (target?.origin !== from.origin) {
    throw new Refusal(
      "remote-refused",
      `The request for ${subject} was redirected to another host, which Plugseal does not follow.`,
      "If this network has a sign-in page, sign in. If the repository moved, give its new name.",
    );
  }
  return target;
}

function parse<Value>({ body }: Reply, { subject, guard }: Call): Value {
  const value = ifJson(body?.toString());
  if (value === undefined || !guard(value)) {
    throw malformedReply(subject);
  }
  return value as Value;
}

export function createClient(access: Access): Client {
  const { api, raw } = configuredHosts();
  const get = createGet(access);
  /** By token, since each has a quota of its own. GitHub bans clients that keep asking. */
  const limitedUntil = new Map<string | undefined, number>();
  let queue: Promise<unknown> = Promise.resolve();

  async function follow(call: Call, token: string | undefined): Promise<Reply> {
    const maxBytes = call.maxBytes ?? MAX_REPLY_BYTES;
    function request(url: URL): Promise<Reply> {
      // A company's server has more than the API on the same host.
      const allowed = url.href.startsWith(`${api}/`) ? token : undefined;
      return get({ url, headers: { ...API_HEADERS, ...authorization(allowed, url) }, maxBytes });
    }
    let url = new URL(api + call.path);
    let reply = await request(url);
    for (let hops = 0; hops < MAX_REDIRECTS && REDIRECTS.includes(reply.status); hops += 1) {
      url = redirectTarget(reply, url, call.subject);
      reply = await request(url);
    }
    return reply;
  }

  async function send<Value>(call: Call, absent: number[]): Promise<Value | undefined> {
    const token = access.gitHubToken?.trim() || undefined;
    const hasToken = token !== undefined;
    const knownLimit = limitedUntil.get(token) ?? 0;
    if (knownLimit > Date.now()) {
      throw rateLimited(knownLimit, hasToken);
    }
    const reply = await follow(call, token);
    const seconds = secondsLimited(reply);
    if (seconds !== undefined) {
      const until = Date.now() + seconds * 1000;
      limitedUntil.set(token, until);
      throw rateLimited(until, hasToken);
    }
    if (absent.includes(reply.status)) {
      return undefined;
    }
    if (reply.status !== 200) {
      throw refusalFor(reply.status, call.subject, hasToken);
    }
    return parse<Value>(reply, call);
  }

  /** GitHub asks for API calls one at a time. */
  function askIfPresent<Value>(call: Call, absent: number[]): Promise<Value | undefined> {
    const answer = queue.then(() => send<Value>(call, absent));
    queue = answer.catch(() => undefined);
    return answer;
  }

  return {
    access,
    ask: <Value>(call: Call) => askIfPresent<Value>(call, []) as Promise<Value>,
    askIfPresent,
    getRaw: raw === undefined ? undefined : createRawHost(get, raw),
  };
}
