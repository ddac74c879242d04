// biome-ignore-all lint/suspicious/noTemplateCurlyInString: placeholders as manifests write them

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { hintText } from "../../../shared/hint.ts";
import {
  approveEntry,
  callForText,
  connect,
  connectApproved,
} from "../../testing/servers/connect.ts";
import { oauthServer } from "../../testing/servers/oauth.ts";
import { serverPlugin } from "../../testing/servers/plugins.ts";
import { listen } from "../../testing/servers/remote.ts";
import { open, refusal } from "../../testing/workspace.ts";
import { readVault } from "../state/vault/vault-file.ts";
import { credentialsStamp } from "../trust/credentials.ts";
import { listCredentials, setCredential } from "./credentials.ts";
import { removeExtensions } from "./decisions/remove.ts";
import { listSignIns, signIn, signOut } from "./sign-in.ts";
import { recoverFromTrash } from "./trash.ts";

beforeEach(() => {
  for (const name of ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"]) {
    vi.stubEnv(name, undefined);
    vi.stubEnv(name.toLowerCase(), undefined);
  }
});

const visit = (page: URL) => void fetch(page).then((reply) => reply.text());

async function guarded(entry = {}, credentials = {}) {
  const issuer = oauthServer();
  const { url } = await listen(issuer.handler);
  const server = await approveEntry({ type: "http", url: `${url}/mcp`, ...entry }, credentials);
  const { workspace } = server.sealed;
  const login = (show = visit, signal?: AbortSignal) =>
    signIn(workspace, "kit", undefined, { show, signal });
  const state = async () => (await listSignIns(workspace, "kit"))[0].state;
  return { issuer, url, server, workspace, login, state };
}

async function signedIn() {
  const all = await guarded();
  await all.login();
  return { ...all, connection: await connectApproved(all.server) };
}

test("a server asks, the user signs in and out, and no token is ever readable", async () => {
  const { issuer, server, workspace, login, state } = await guarded({ headers: { "X-Team": "a" } });
  expect(await state()).toBe("signed-out");
  const refused = await refusal(connect(server));
  expect(refused.code).toBe("sign-in-needed");
  expect(hintText(refused.hint)).toContain("plugseal login plugin:kit main");
  expect(await state()).toBe("missing");

  expect(await login()).toEqual({ id: "kit", server: "main", toolsAwaitApproval: true });
  expect(await state()).toBe("signed-in");
  const connection = await connectApproved(server);
  expect(await callForText(connection, "whoami")).toBe("You are [redacted]");
  const withHeader = issuer.requests.filter(({ headers }) => headers["x-team"]);
  expect(new Set(withHeader.map(({ url }) => url))).toEqual(new Set(["/mcp"]));
  const files = readdirSync(workspace.home, { recursive: true, withFileTypes: true })
    .filter((each) => each.isFile())
    .map((each) => readFileSync(join(each.parentPath, each.name), "utf8"));
  expect(issuer.issued.filter((token) => files.join().includes(token))).toEqual([]);

  await removeExtensions(workspace, ["kit"]);
  expect(readVault(workspace)).toEqual([]);
  await recoverFromTrash(workspace, "kit");
  expect(await callForText(connection, "whoami")).toBe("You are [redacted]");

  expect(await signOut(workspace, "kit")).toEqual({ signedOut: ["main"], revoked: ["main"] });
  expect([...issuer.access, ...issuer.refresh]).toEqual([]);
  expect(readVault(workspace)).toEqual([]);
  expect((await refusal(connection.call("whoami", {}))).code).toBe("sign-in-needed");
  expect(await signOut(workspace, "kit")).toEqual({ signedOut: [], revoked: [] });
});

test.each(["the issuer is down", "it has no endpoint", "the key is gone"])(
  "a sign-out deletes the tokens though %s",
  async (fault) => {
    const { issuer, workspace, login } = await guarded();
    issuer.metadata = fault === "it has no endpoint" ? { revocation_endpoint: undefined } : {};
    await login();
    issuer.isDown = fault === "the issuer is down";
    if (fault === "the key is gone") {
      vi.stubEnv("PLUGSEAL_VAULT_KEY", Buffer.alloc(32).toString("base64"));
    }
    expect(await signOut(workspace, "kit")).toEqual({ signedOut: ["main"], revoked: [] });
    expect(readVault(workspace)).toEqual([]);
  },
);

test("over SSE, a sign-in is made, renewed in an open stream, and found expired", async () => {
  const issuer = oauthServer();
  const { url } = await listen(issuer.handler);
  const server = await approveEntry({ type: "sse", url: `${url}/mcp/sse` });
  expect((await refusal(connect(server))).code).toBe("sign-in-needed");
  await signIn(server.sealed.workspace, "kit", undefined, { show: visit });
  const connection = await connectApproved(server);
  issuer.access.clear();
  expect(await callForText(connection, "whoami")).toBe("You are [redacted]");
  issuer.access.clear();
  issuer.refresh.clear();
  expect((await refusal(connection.call("whoami", {}))).message).toContain("has expired");
});

test("racing calls spend a refresh token once, and no server is restarted for it", async () => {
  const { issuer, server, connection } = await signedIn();
  const all = [connection, connection, await connect(server), await connect(server)];
  const stamp = credentialsStamp(server);
  issuer.access.clear();
  const answers = await Promise.all(all.map((each) => callForText(each, "whoami")));
  expect(answers).toEqual(all.map(() => "You are [redacted]"));
  const grants = issuer.tokenRequests.map((form) => form.get("grant_type"));
  expect(grants).toEqual(["authorization_code", "refresh_token"]);
  expect(credentialsStamp(server)).toBe(stamp);
});

test("an issuer that is down costs no sign-in, and one that says no asks for a new one", async () => {
  const { issuer, server, connection, state, login } = await signedIn();
  issuer.access.clear();
  issuer.isDown = true;
  expect((await refusal(connection.call("whoami", {}))).message).toContain("could not be renewed");
  issuer.isDown = false;
  const again = await connect(server);
  expect(await state()).toBe("signed-in");

  issuer.access.clear();
  issuer.refresh.clear();
  const refused = await refusal(again.call("whoami", {}));
  expect(refused).toMatchObject({
    code: "sign-in-needed",
    message: expect.stringContaining("has expired"),
  });
  expect(await state()).toBe("expired");
  const stamp = credentialsStamp(server);
  await login();
  expect(credentialsStamp(server)).not.toBe(stamp);
  expect(await state()).toBe("signed-in");
});

test("a sign-out during a refresh stays", async () => {
  const { issuer, workspace, connection } = await signedIn();
  issuer.access.clear();
  issuer.beforeToken = async () => void (await signOut(workspace, "kit"));
  expect((await refusal(connection.call("whoami", {}))).code).toBe("sign-in-needed");
  expect(readVault(workspace)).toEqual([]);
});

test("more access is asked for on top of what was given", async () => {
  const { issuer, server, connection, state, login } = await signedIn();
  issuer.callScope = "write";
  expect((await refusal(connection.call("whoami", {}))).message).toContain("more access");
  await connect(server);
  expect(await state()).toBe("too-narrow");
  await login();
  expect(issuer.pages.map((page) => page.get("scope"))).toEqual(["read", "read write"]);
  expect(await callForText(await connect(server), "whoami")).toContain("You are");
});

test("an empty address is a field, and a token stays with the address that it was for", async () => {
  const { issuer, url, server, workspace, login } = await guarded({ url: "" });
  expect(await listCredentials(workspace, "kit")).toMatchObject([
    { name: "MCP_SERVER_URL", label: "Address", required: true },
  ]);
  expect((await refusal(login())).code).toBe("credential-missing");
  await setCredential(workspace, "kit", "main", "MCP_SERVER_URL", `${url}/mcp`);
  await login();
  await (await connect(server)).close();
  await setCredential(workspace, "kit", "main", "MCP_SERVER_URL", `${url}/mcp/other`);
  expect((await refusal(connect(server))).code).toBe("sign-in-needed");
  const elsewhere = issuer.requests.filter((each) => each.url === "/mcp/other");
  expect(elsewhere.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test("the entry's client, port and scopes are used, and its declaration stays the same", async () => {
  const busy = await listen(() => {});
  const callbackPort = Number(new URL(busy.url).port);
  const oauth = { clientId: "known", callbackPort, scopes: ["read", "more"] };
  const { issuer, login } = await guarded({ oauth }, { OAUTH_CLIENT_SECRET: "its-secret" });
  expect((await refusal(login())).message).toContain(`port ${callbackPort}`);
  busy.stop();
  await login();
  expect(Object.fromEntries(issuer.pages[0])).toMatchObject({
    client_id: "known",
    redirect_uri: `http://localhost:${callbackPort}/callback`,
    scope: "read more",
  });
  expect(issuer.tokenRequests[0].get("client_secret")).toBe("its-secret");

  const entry = { type: "http", url: "https://mcp.example/" };
  const main = { ...entry, oauth: { ...oauth, callbackPort: "soon" } };
  const { boundaries, omissions } = (await open(serverPlugin({ main }))).extension;
  const transport = { ...entry, headers: {} };
  expect(boundaries[0].declaration).toStrictEqual({ transport, placeholders: {} });
  expect(boundaries[0].details).toContain("Signs in as the client known");
  expect(omissions.map(({ part }) => part)).toEqual([expect.stringContaining("callbackPort")]);
});

test("an answer with another state is not taken, and a no or a cancel saves nothing", async () => {
  const { issuer, workspace, login } = await guarded();
  const controller = new AbortController();
  const stray = async ({ searchParams }: URL) => {
    const reply = await fetch(`${searchParams.get("redirect_uri")}?code=old&state=other`);
    controller.abort(reply.status);
  };
  expect((await refusal(login(stray, controller.signal))).code).toBe("cancelled");
  expect(controller.signal.reason).toBe(400);
  issuer.denies = true;
  expect((await refusal(login())).message).toContain("access_denied");
  expect(issuer.tokenRequests).toEqual([]);
  expect(readVault(workspace)).toEqual([]);
});

test.each(["file:///etc/hostname", "vscode://open", "http://sign-in.example/"])(
  "%s is not opened",
  async (page) => {
    const { issuer, login } = await guarded();
    issuer.metadata = { authorization_endpoint: page };
    const show = vi.fn();
    expect((await refusal(login(show))).message).toContain("not an https address");
    expect(show).not.toHaveBeenCalled();
  },
);

test("a server that is open to all says so, and stops asking once it lets us in", async () => {
  const { issuer, server, login, state } = await guarded();
  await refusal(connect(server));
  issuer.isOpen = true;
  await connect(server);
  expect(await state()).toBe("signed-out");
  expect((await refusal(login())).message).toContain("does not offer a sign-in");
});
