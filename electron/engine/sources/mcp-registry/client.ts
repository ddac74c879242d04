import { Refusal } from "../../../../shared/failure.ts";
import { isObject } from "../../../../shared/json-object.ts";
import type { RegistrySearch, RegistryServer } from "../../../../shared/new-server.ts";
import { ifJson } from "../../base/config/if-json.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import { baseUrl } from "../base-url.ts";
import { createGet } from "../http.ts";
import type { Access } from "../source.ts";
import type { ListedServer, ServerReply } from "./reply-schema.ts";
import isServerReply from "./reply-schema.ts?guard";
import { choicesOf } from "./ways.ts";

const OFFICIAL = "https://registry.modelcontextprotocol.io";
const NAME = /^[a-z\d.-]{1,100}\/[\w.-]{1,100}$/i;
const MAX_QUERY_LENGTH = 200;
const PAGE_SIZE = 100;
const MAX_PAGES = 5;
const MAX_RESULTS = 50;
const TRY_LATER = "Try again later, or paste the server's JSON or command from its README.";

function notUnderstood(): Refusal {
  const message = "The MCP registry gave an answer that Plugseal does not understand.";
  return new Refusal("remote-fault", message, TRY_LATER);
}

/** Undefined where the registry has nothing at that path. */
async function ask(access: Access, path: string): Promise<unknown> {
  const base = baseUrl("PLUGSEAL_MCP_REGISTRY", "the official registry") ?? OFFICIAL;
  const url = new URL(`${base}/v0.1/servers${path}`);
  const request = { url, headers: { accept: "application/json" }, maxBytes: 8 * MIB };
  const { status, body } = await createGet(access)(request);
  if (status === 404) {
    return undefined;
  }
  if (status !== 200) {
    throw new Refusal("remote-fault", `${url.host} answered with the status ${status}.`, TRY_LATER);
  }
  return ifJson(body?.toString()) ?? null;
}

function isReply(value: unknown): value is ServerReply {
  return isServerReply(value);
}

function statusOf({ _meta: meta }: ServerReply): string | undefined {
  return meta?.["io.modelcontextprotocol.registry/official"]?.status;
}

function rowOf(reply: ServerReply): RegistryServer {
  const { name, title, description = "", version } = reply.server;
  const ways = choicesOf(reply.server).map(({ way }) => way);
  return { name, title, description, version, ways, deprecated: statusOf(reply) === "deprecated" };
}

/** The registry looks for one piece of text in names, so the other words are matched here. */
export async function searchRegistry(access: Access, query: string): Promise<RegistrySearch> {
  const words = query.toLowerCase().match(/\S+/g) ?? [];
  const search = words.find((word) => !/^(?:mcp|servers?)$/.test(word)) ?? words[0];
  if (search === undefined || query.length > MAX_QUERY_LENGTH) {
    const message = `A search takes from 1 to ${MAX_QUERY_LENGTH} characters.`;
    throw new Refusal("usage", message, "Give a part of the server's name, such as: postgres");
  }
  const others = words.filter((word) => !/^(?:mcp|servers?)$/.test(word));
  const matches = ({ name, title, description }: RegistryServer): boolean =>
    others.every((word) => `${name} ${title ?? ""} ${description}`.toLowerCase().includes(word));

  const found = new Map<string, RegistryServer>();
  const wanted = { search, version: "latest", limit: String(PAGE_SIZE) };
  let parameters = new URLSearchParams(wanted);
  let hasMore = true;
  for (let page = 0; hasMore && page < MAX_PAGES && found.size < MAX_RESULTS; page++) {
    const reply = await ask(access, `?${parameters}`);
    if (!isObject(reply) || !(Array.isArray(reply.servers) || reply.servers === null)) {
      throw notUnderstood();
    }
    // One odd listing must not hide the others.
    const listed = (reply.servers ?? []).filter(isReply);
    for (const row of listed
      .filter((each) => statusOf(each) !== "deleted")
      .map(rowOf)
      .filter(matches)) {
      found.set(row.name, row);
    }
    const cursor = isObject(reply.metadata) ? reply.metadata.nextCursor : undefined;
    hasMore = typeof cursor === "string" && cursor !== "";
    parameters = new URLSearchParams({ ...wanted, cursor: String(cursor) });
  }
  const servers = [...found.values()].slice(0, MAX_RESULTS);
  return { servers, hasMore: hasMore || found.size > MAX_RESULTS };
}

/** The latest version. One that the registry has taken down counts as absent. */
export async function fetchListed(
  access: Access,
  name: string,
): Promise<{ server: ListedServer; isDeprecated: boolean }> {
  const hint = "Search the registry for its full name, such as io.github.acme/notes.";
  if (!NAME.test(name)) {
    throw new Refusal("invalid-source", "That is not a name in the MCP registry.", hint);
  }
  const reply = await ask(access, `/${encodeURIComponent(name)}/versions/latest`);
  if (reply === undefined || (isReply(reply) && statusOf(reply) === "deleted")) {
    throw new Refusal("not-found", `The MCP registry has no server ${name}.`, hint);
  }
  if (!isReply(reply) || reply.server.name.toLowerCase() !== name.toLowerCase()) {
    throw notUnderstood();
  }
  return { server: reply.server, isDeprecated: statusOf(reply) === "deprecated" };
}
