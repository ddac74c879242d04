// biome-ignore-all lint/suspicious/noTemplateCurlyInString: placeholders as manifests write them

import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { hintText } from "../../../../shared/hint.ts";
import { startProxy } from "../../../testing/github/proxy.ts";
import {
  approveEntry,
  callForText,
  connect,
  connectApproved,
  policyOf,
} from "../../../testing/servers/connect.ts";
import {
  type Handler,
  listen,
  sseHandler,
  streamableHandler,
} from "../../../testing/servers/remote.ts";
import { refusal } from "../../../testing/workspace.ts";

const TOKEN = "tok-4f9a/Zq+81";

function approveRemote(url: string, type = "http", token = TOKEN) {
  const headers = { Authorization: "Bearer ${TOKEN}" };
  return approveEntry({ type, url, headers }, { TOKEN: token });
}

function pour(contentType: string, piece: string): Handler {
  return (_, response) => {
    response.writeHead(200, { "content-type": contentType });
    const block = piece.repeat(65_536 / piece.length);
    const write = () => response.write(block, (error) => error || setImmediate(write));
    write();
  };
}

/** Serves MCP until `spoil` gives it another way to answer. */
async function spoilable() {
  let handler = await streamableHandler();
  const remote = await listen((request, response) => handler(request, response));
  const connection = await connectApproved(await approveRemote(remote.url));
  const spoil = (next: Handler) => {
    handler = next;
  };
  return { remote, connection, spoil };
}

beforeEach(() => {
  for (const name of ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"]) {
    vi.stubEnv(name, undefined);
    vi.stubEnv(name.toLowerCase(), undefined);
  }
});

test.each(["http", "sse"])("%s: each request is decided and has the header", async (type) => {
  const remote = await listen(type === "sse" ? sseHandler() : await streamableHandler());
  const decided: string[] = [];
  const policy = policyOf((operation) => {
    decided.push(operation.type);
    return "allow";
  });
  const server = await approveRemote(`${remote.url}/mcp`, type);
  expect(server.codeIsSealed).toBe(false);
  const connection = await connectApproved(server, { policy });
  expect(await callForText(connection, "whoami")).toBe("You sent Bearer [redacted]");
  await connection.close();
  expect(decided).toEqual(["mcp", ...remote.requests.map(() => "connect")]);
  const sent = new Set(remote.requests.map(({ headers }) => headers.authorization));
  expect([...sent]).toEqual([`Bearer ${TOKEN}`]);
  expect(remote.requests.at(-1)?.method).toBe(type === "http" ? "DELETE" : "POST");
});

test("a server that speaks only the new generation is reached", async () => {
  const create = () => {
    const server = new McpServer({ name: "modern", version: "1.0.0" });
    server.registerTool("hello", {}, () => ({ content: [{ type: "text", text: "hello" }] }));
    return server;
  };
  const handler = createMcpHandler(create, { legacy: "reject" });
  const remote = await listen(async (request, response) => {
    const init = { method: request.method, headers: request.headers as any };
    const body = await buffer(request);
    const reply = await handler.fetch(new Request(remote.url, { ...init, body }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    Readable.from(reply.body ?? []).pipe(response);
  });
  const connection = await connectApproved(await approveRemote(remote.url));
  expect(await callForText(connection, "hello")).toBe("hello");
});

test("a rule that comes to deny stops the next request, and hides a secret address", async () => {
  const remote = await listen(await streamableHandler());
  let verdict: "allow" | "deny" = "allow";
  const server = await approveRemote(`${remote.url}/?key=\${TOKEN}`);
  const connection = await connectApproved(server, { policy: policyOf(() => verdict) });
  const posts = () => remote.requests.filter(({ method }) => method !== "GET").length;
  const before = posts();
  verdict = "deny";
  const refused = await refusal(connection.call("whoami", {}));
  expect(refused).toMatchObject({ code: "denied", message: expect.stringContaining("[redacted]") });
  await connection.close();
  expect(posts()).toBe(before);
});

test.each(["http", "sse"])("%s: no redirect leads to another origin", async (type) => {
  const elsewhere = await listen(await streamableHandler());
  const remote = await listen((_, response) => {
    response.writeHead(307, { location: elsewhere.url }).end();
  });
  const refused = await refusal(connect(await approveRemote(remote.url, type)));
  expect(refused).toMatchObject({ code: "server-failed" });
  expect(refused.message).toMatch(/redirect/i);
  expect(elsewhere.requests).toEqual([]);
});

test("a redirect within the origin is followed", async () => {
  const handler = await streamableHandler();
  const remote = await listen((request, response) =>
    request.url === "/mcp/"
      ? handler(request, response)
      : response.writeHead(307, { location: "/mcp/" }).end(),
  );
  const connection = await connectApproved(await approveRemote(`${remote.url}/mcp`));
  expect(await callForText(connection, "whoami")).toContain("You sent");
});

test("a value cannot add a header", async () => {
  const remote = await listen(await streamableHandler());
  const server = await approveRemote(remote.url, "http", "abcd\r\nX-Admin: yes");
  const refused = await refusal(connect(server));
  expect(refused.code).toBe("invalid-input");
  expect(refused.message).not.toContain("X-Admin");
  expect(remote.requests).toEqual([]);
});

test("an address that a credential decides must be a web address", async () => {
  const server = await approveEntry({ type: "http", url: "${WHERE}" }, { WHERE: "not a url" });
  expect((await refusal(connect(server))).code).toBe("invalid-input");
});

test("a token that is turned down is named as the likely cause, and not repeated", async () => {
  const remote = await listen(({ headers }, response) => {
    response.writeHead(401).end(`Unknown: ${headers.authorization}`);
  });
  const refused = await refusal(connect(await approveRemote(remote.url)));
  expect(refused.message).toMatch(/answered with HTTP 401.*Unknown: Bearer \[redacted\]/);
  expect(hintText(refused.hint)).toContain("credentials");
});

test.each([
  ["application/json", "x", "more than 8 MiB"],
  ["text/event-stream", "x", "more than 8 MiB"],
  ["text/event-stream", "data: {}\n\n", "flooding"],
])("an endless %s of %j is cut off", async (contentType, piece, cause) => {
  const { connection, spoil } = await spoilable();
  spoil(pour(contentType, piece));
  const refused = await refusal(connection.call("whoami", {}));
  expect(refused).toMatchObject({ code: "server-failed", message: expect.stringContaining(cause) });
});

test("an answer that breaks off fails at once", async () => {
  const { connection, spoil } = await spoilable();
  spoil((_, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.write("data: {", () => response.destroy());
  });
  expect((await refusal(connection.call("whoami", {}))).message).toContain("broke off its answer");
  expect(connection.closed).toBe(true);
});

test.each(["HTTP_PROXY", "the system"])("the proxy of %s is used", async (source) => {
  const remote = await listen(await streamableHandler());
  const proxy = await startProxy(remote.url);
  onTestFinished(() => proxy.stop());
  const options = source === "HTTP_PROXY" ? {} : { proxyFor: async () => proxy.url };
  vi.stubEnv("HTTP_PROXY", source === "HTTP_PROXY" ? proxy.url : undefined);
  await connect(await approveRemote(remote.url), options);
  expect(proxy.tunnels).toContain(new URL(remote.url).host);
});
