import { createHash, randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";

/** A server and its issuer in one. Each refresh token works once, and `whoami` repeats the token. */
export function oauthServer() {
  const challenges = new Map<string, { challenge: string; scope: string }>();
  const streams: ServerResponse[] = [];
  const state = {
    /** Each with its scopes. Clear them to have them expire. */
    access: new Map<string, string>(),
    refresh: new Map<string, string>(),
    issued: [] as string[],
    pages: [] as URLSearchParams[],
    tokenRequests: [] as URLSearchParams[],
    requests: [] as IncomingMessage[],
    metadata: {} as object,
    callScope: "read",
    isOpen: false,
    isDown: false,
    denies: false,
    beforeToken: async () => {},
  };

  function issue(scope: string) {
    const [access_token, refresh_token] = [`at-${randomUUID()}`, `rt-${randomUUID()}`];
    state.access.set(access_token, scope);
    state.refresh.set(refresh_token, scope);
    state.issued.push(access_token, refresh_token);
    return { access_token, refresh_token, token_type: "Bearer", expires_in: 3600 };
  }

  async function token(form: URLSearchParams): Promise<[number, object]> {
    state.tokenRequests.push(form);
    await state.beforeToken();
    if (state.isDown) {
      return [503, {}];
    }
    const hash = createHash("sha256").update(form.get("code_verifier") ?? "");
    const asked = challenges.get(form.get("code") ?? "");
    const spent = form.get("refresh_token") ?? "";
    const scope =
      asked?.challenge === hash.digest("base64url") ? asked.scope : state.refresh.get(spent);
    state.refresh.delete(spent);
    return scope === undefined ? [400, { error: "invalid_grant" }] : [200, issue(scope)];
  }

  function revoke(form: URLSearchParams): [number, object] {
    if (state.isDown || !form.has("client_id")) {
      return [state.isDown ? 503 : 401, {}];
    }
    state.access.delete(form.get("token") ?? "");
    state.refresh.delete(form.get("token") ?? "");
    return [200, {}];
  }

  function authorize(query: URLSearchParams) {
    state.pages.push(query);
    const code = randomUUID();
    const scope = query.get("scope") ?? "";
    challenges.set(code, { challenge: query.get("code_challenge") ?? "", scope });
    const answer: Record<string, string> = state.denies ? { error: "access_denied" } : { code };
    const back = new URLSearchParams({ ...answer, state: query.get("state") ?? "" });
    return `${query.get("redirect_uri")}?${back}`;
  }

  function mcp(request: IncomingMessage, body: string, origin: string): [number, object, object?] {
    const bearer = request.headers.authorization?.replace("Bearer ", "") ?? "";
    const scopes = state.access.get(bearer)?.split(" ");
    const where = `resource_metadata="${origin}/about"`;
    if (scopes === undefined && !state.isOpen) {
      return [401, {}, { "www-authenticate": `Bearer ${where}, scope="read"` }];
    }
    if (request.method !== "POST") {
      return [405, {}];
    }
    const { id, method, params } = JSON.parse(body);
    if (method === "tools/call" && scopes?.includes(state.callScope) === false) {
      const challenge = `Bearer error="insufficient_scope", scope="${state.callScope}", ${where}`;
      return [403, {}, { "www-authenticate": challenge }];
    }
    const results: Record<string, object> = {
      initialize: {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "guarded", version: "1.0.0" },
      },
      "tools/list": { tools: [{ name: "whoami", inputSchema: { type: "object" } }] },
      "tools/call": { content: [{ type: "text", text: `You are ${bearer}` }] },
    };
    return id === undefined ? [202, {}] : [200, { jsonrpc: "2.0", id, result: results[method] }];
  }

  async function answer(request: IncomingMessage): Promise<[number, object, object?]> {
    const origin = `http://${request.headers.host}`;
    const { pathname, searchParams } = new URL(request.url ?? "", origin);
    const body = await text(request);
    switch (pathname) {
      case "/about":
        return [200, { resource: origin, authorization_servers: [origin] }];
      case "/.well-known/oauth-authorization-server": {
        const metadata = {
          issuer: origin,
          authorization_endpoint: `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          revocation_endpoint: `${origin}/revoke`,
          registration_endpoint: `${origin}/register`,
          token_endpoint_auth_methods_supported: ["none", "client_secret_post"],
          response_types_supported: ["code"],
        };
        return state.isOpen ? [404, {}] : [200, { ...metadata, ...state.metadata }];
      }
      case "/register":
        return state.isOpen ? [404, {}] : [201, { ...JSON.parse(body), client_id: "registered" }];
      case "/authorize":
        return [302, {}, { location: authorize(searchParams) }];
      case "/token":
        return token(new URLSearchParams(body));
      case "/revoke":
        return revoke(new URLSearchParams(body));
      default:
        return pathname.startsWith("/mcp") ? mcp(request, body, origin) : [404, {}];
    }
  }

  async function handler(request: IncomingMessage, response: ServerResponse) {
    state.requests.push(request);
    const [status, body, headers] = await answer(request);
    // The older transport: GET opens a stream, which carries the answer to each POST.
    if (request.url === "/mcp/sse" && status === 405) {
      streams.push(response.writeHead(200, { "content-type": "text/event-stream" }));
      response.write(`event: endpoint\ndata: /mcp/messages?${streams.length - 1}\n\n`);
      return;
    }
    const [path, stream] = request.url?.split("?") ?? [];
    if (path === "/mcp/messages" && status === 200) {
      streams[Number(stream)]?.write(`event: message\ndata: ${JSON.stringify(body)}\n\n`);
    }
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(JSON.stringify(body));
  }

  return Object.assign(state, { handler, http: () => createServer(handler) });
}

/** A browser whose user says yes at once. Give it as `BROWSER`. */
export const EAGER_BROWSER = `#!/usr/bin/env node
fetch(process.argv[2]).then((page) => page.text());
`;
