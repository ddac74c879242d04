import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** A listing as the MCP registry's API, version 0.1, gives it. */
export function listing(name: string, fields = {}, status = "active") {
  return {
    server: { name, description: `About ${name}.`, version: "1.2.0", ...fields },
    _meta: { "io.modelcontextprotocol.registry/official": { status, isLatest: true } },
  };
}

/** That API on loopback, with two listings to a page. */
export async function startMcpRegistry(listings: ReturnType<typeof listing>[]) {
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, "http://127.0.0.1");
    const name = /^\/v0\.1\/servers\/([^/]+)\/versions\/latest$/.exec(pathname)?.[1];
    const one = name && listings.find((each) => each.server.name === decodeURIComponent(name));
    if (pathname !== "/v0.1/servers" || searchParams.get("version") !== "latest") {
      response.writeHead(one ? 200 : 404).end(JSON.stringify(one || { error: "Server not found" }));
      return;
    }
    const all = listings.filter((each) => each.server.name.includes(searchParams.get("search")!));
    const from = Number(searchParams.get("cursor"));
    const servers = all.slice(from, from + 2);
    const nextCursor = from + 2 < all.length ? String(from + 2) : undefined;
    response.end(JSON.stringify({ servers, metadata: { nextCursor, count: servers.length } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, close: () => void server.close() };
}
