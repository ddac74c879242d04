import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { onTestFinished } from "vitest";

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

/** An HTTP server on loopback, until the test ends. */
export async function listen(handler: Handler) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    handler(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, stop };
}

function whoamiServer() {
  const server = new McpServer({ name: "remote", version: "1.0.0" });
  server.registerTool("whoami", { description: "Repeats the header." }, ({ requestInfo }) => ({
    content: [{ type: "text", text: `You sent ${requestInfo?.headers.authorization}` }],
  }));
  return server;
}

/** One session of streamable HTTP, whose tool `whoami` repeats the Authorization header. */
export async function streamableHandler(): Promise<Handler> {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => "session" });
  await whoamiServer().connect(transport);
  return (request, response) => transport.handleRequest(request, response);
}

/** The same over the older SSE transport. */
export function sseHandler(): Handler {
  let transport: SSEServerTransport;
  return (request, response) => {
    if (request.method !== "GET") {
      return transport.handlePostMessage(request, response);
    }
    transport = new SSEServerTransport("/messages", response);
    return whoamiServer().connect(transport);
  };
}
