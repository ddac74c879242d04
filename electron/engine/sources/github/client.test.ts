import { expect, onTestFinished, test, vi } from "vitest";
import { startProxy } from "../../../testing/github/proxy.ts";
import type { Outcome } from "../../../testing/github/server.ts";
import {
  fetchPackage,
  openSource,
  serveGitHub,
  skillFiles,
} from "../../../testing/github/vitest.ts";
import { hintWith } from "../../../testing/hints.ts";
import { configuredHosts } from "./hosts.ts";
import { openGitHubOrigins } from "./source.ts";

const TOKEN = "token-for-this-test";

async function serveKit(options = {}) {
  const github = await serveGitHub();
  const kit = github.create("acme/kit", skillFiles("", 2), options);
  github.modes.token = TOKEN;
  return { github, kit };
}

async function serveProxy(github: { env: { PLUGSEAL_GITHUB_API: string } }) {
  const proxy = await startProxy(github.env.PLUGSEAL_GITHUB_API);
  onTestFinished(() => proxy.stop());
  return proxy;
}

test("is anonymous whatever the environment holds, and pins the API version", async () => {
  const { github } = await serveKit();
  vi.stubEnv("GITHUB_TOKEN", TOKEN);
  vi.stubEnv("GH_TOKEN", TOKEN);
  await fetchPackage("acme/kit");
  expect(JSON.stringify(github.requests)).not.toContain(TOKEN);
  expect(github.requests[0]?.headers).toMatchObject({
    accept: "application/vnd.github+json",
    "user-agent": "Plugseal",
    "x-github-api-version": "2022-11-28",
  });
});

test("a token goes to the API, but not to the raw host", async () => {
  const { github, kit } = await serveKit();
  github.rename(kit, "acme/tools");
  await fetchPackage("acme/kit", { gitHubToken: `${TOKEN}\n` });
  const sent = github.requests.map(({ host, headers }) => `${host} ${"authorization" in headers}`);
  expect(sent).toEqual(["api true", "api true", "api true", "api true", "raw false", "raw false"]);
});

test("a private repository is found under its old name", async () => {
  const { github, kit } = await serveKit({ private: true });
  github.rename(kit, "acme/tools");
  const { origin } = await fetchPackage("acme/kit", { gitHubToken: TOKEN });
  expect(origin).toMatchObject({ repository: "acme/tools" });
});

test.each(["/login", "/api/v3x/a", "/api/v3/../a"])(
  "a token does not follow a redirect to %s, outside the API",
  async (location) => {
    const { github } = await serveKit();
    github.modes.intercept = () =>
      github.requests.length === 1 ? { status: 302, headers: { location } } : undefined;
    await expect(openSource("acme/kit", { gitHubToken: TOKEN })).rejects.toThrow();
    expect(github.requests.map(({ headers }) => "authorization" in headers)).toEqual([true, false]);
  },
);

test("a private repository needs a token, and then never meets the raw host", async () => {
  const { github } = await serveKit({ private: true });
  await expect(fetchPackage("acme/kit")).rejects.toMatchObject({
    code: "not-found",
    message: expect.stringContaining("or private"),
  });
  expect((await fetchPackage("acme/kit", { gitHubToken: TOKEN })).snapshot.files.size).toBe(2);
  expect(github.paths("raw")).toEqual([]);
});

test.each([
  ["wrong-secret", "remote-refused"],
  ["two\nsecret lines", "usage"],
])("the bad token %j stays out of the error", async (gitHubToken, code) => {
  const { github } = await serveKit();
  github.modes.intercept = ({ headers }, { status }) => ({
    status,
    body: { message: headers.authorization },
  });
  const refusal = await openSource("acme/kit", { gitHubToken }).catch((error) => error);
  expect(refusal.code).toBe(code);
  expect(refusal.stack + JSON.stringify(refusal)).not.toContain("secret");
});

test("a token is not sent in the clear", async () => {
  const { github } = await serveKit();
  const proxy = await serveProxy(github);
  vi.stubEnv("PLUGSEAL_GITHUB_API", "http://git.example.invalid/api/v3");
  const opening = openSource("acme/kit", { gitHubToken: TOKEN, proxyFor: async () => proxy.url });
  await expect(opening).rejects.toThrow("not encrypted");
  expect(proxy.tunnels).toEqual([]);
});

test("another API has no raw host unless one is named", async () => {
  await serveKit();
  vi.stubEnv("PLUGSEAL_GITHUB_RAW", "");
  expect(configuredHosts().raw).toBeUndefined();
  expect((await fetchPackage("acme/kit")).snapshot.files.size).toBe(2);

  vi.stubEnv("PLUGSEAL_GITHUB_API", "not a URL");
  expect(configuredHosts).toThrow("PLUGSEAL_GITHUB_API is not");
});

test("a redirect to another host is not followed", async () => {
  const other = await serveGitHub();
  const { github } = await serveKit();
  const location = `${other.env.PLUGSEAL_GITHUB_API}/repos/acme/kit`;
  github.modes.intercept = () => ({ status: 301, headers: { location } });
  await expect(openSource("acme/kit")).rejects.toThrow("redirected to another host");
  expect(other.requests).toEqual([]);
});

test("a spent quota shows its reset time, and is not asked again", async () => {
  const { github } = await serveKit();
  const reset = new Date(Date.now() + 30 * 60_000);
  github.modes.quota = 0;
  github.modes.resetAt = Math.floor(reset.setSeconds(30) / 1000);
  const origins = openGitHubOrigins({});
  for (const repository of ["acme/kit", "acme/other"]) {
    await expect(origins.open({ repository, path: "" })).rejects.toMatchObject({
      code: "rate-limited",
      message: expect.stringContaining(`resets at ${reset.toTimeString().slice(0, 5)}`),
      hint: hintWith(/token.*local folder/),
    });
  }
  expect(github.requests).toHaveLength(1);
});

test.each<[Outcome, string, string, number]>([
  [{ status: 403, body: { message: "Forbidden" } }, "remote-refused", "HTTP 403", 1],
  [{ status: 403, headers: { "retry-after": "120" } }, "rate-limited", "in 2 minutes", 1],
  [{ status: 403, body: { message: "A secondary rate limit" } }, "rate-limited", "in 1 minute", 1],
  [{ status: 429, headers: { "retry-after": "soon" } }, "rate-limited", "in 1 minute", 1],
  [{ status: 400 }, "remote-refused", "HTTP 400", 1],
  [{ status: 451 }, "remote-refused", "legal reasons", 1],
  [{ status: 502, body: "<html>Bad gateway" }, "remote-fault", "HTTP 502", 3],
  [{ status: 301, headers: { location: "/api/v3/again" } }, "remote-fault", "HTTP 301", 4],
  [{ status: 200, body: "<html>Sign in" }, "remote-fault", "not what GitHub's API sends", 1],
  [{ status: 200, body: { id: "1" } }, "remote-fault", "not what GitHub's API sends", 1],
  [
    { status: 200, body: { id: 1, full_name: "a/..", default_branch: "main" } },
    "remote-fault",
    "not what",
    1,
  ],
  ["reset", "offline", "could not be reached", 3],
])("the answer %j is %s", async (outcome, code, message, requests) => {
  const github = await serveGitHub();
  github.modes.intercept = () => outcome;
  await expect(openSource("acme/kit")).rejects.toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
  expect(github.requests).toHaveLength(requests);
});

test("an answer past the size bound is refused, though it is valid", async () => {
  const { github } = await serveKit();
  github.modes.intercept = (_request, { body }) => ({
    status: 200,
    body: JSON.stringify(body) + " ".repeat(33 * 2 ** 20),
  });
  await expect(openSource("acme/kit")).rejects.toMatchObject({ code: "remote-fault" });
});

test.each<Outcome>([{ status: 503 }, { status: 429, headers: { "retry-after": "1" } }, "reset"])(
  "a passing %j is retried",
  async (outcome) => {
    const { github } = await serveKit();
    github.modes.intercept = () => (github.requests.length === 2 ? outcome : undefined);
    expect((await fetchPackage("acme/kit")).extension.id).toBe("demo");
  },
);

test.each(["acme/empty", "https://github.com/acme/empty/tree/dev"])("%s is empty", async (text) => {
  (await serveGitHub()).create("acme/empty");
  await expect(openSource(text)).rejects.toThrow("acme/empty is empty.");
});

test("a server that is gone is offline", async () => {
  await (await serveGitHub()).stop();
  await expect(openSource("acme/kit")).rejects.toMatchObject({
    code: "offline",
    message: expect.stringContaining("ECONNREFUSED"),
  });
});

test("a server that stays silent times out", async () => {
  const github = await serveGitHub();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  github.modes.intercept = () => {
    vi.advanceTimersByTime(20_000);
    return "hang";
  };
  await expect(openSource("acme/kit")).rejects.toMatchObject({ code: "timeout" });
  expect(github.requests).toHaveLength(1);
});

test.each(["timeout", "cancelled"])("a wait for the system's proxy ends as %s", async (code) => {
  const github = await serveGitHub();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const stop = new AbortController();
  function proxyFor() {
    setImmediate(() => (code === "timeout" ? vi.advanceTimersByTime(20_000) : stop.abort()));
    return new Promise<undefined>(() => undefined);
  }
  const opening = openSource("acme/kit", { proxyFor, signal: stop.signal });
  await expect(opening).rejects.toMatchObject({ code });
  expect(github.requests).toEqual([]);
});

test("HTTP_PROXY is used unless NO_PROXY excepts the host", async () => {
  const { github } = await serveKit();
  const proxy = await serveProxy(github);
  vi.stubEnv("HTTP_PROXY", proxy.url);
  vi.stubEnv("NO_PROXY", "127.0.0.1");
  await openSource("acme/kit");
  expect(proxy.tunnels).toEqual([]);

  vi.stubEnv("NO_PROXY", undefined);
  await fetchPackage("acme/kit");
  expect(proxy.tunnels).toContain(new URL(github.env.PLUGSEAL_GITHUB_API).host);
});

test("HTTPS_PROXY is used for an https API", async () => {
  const { github } = await serveKit();
  const proxy = await serveProxy(github);
  vi.stubEnv("HTTPS_PROXY", proxy.url);
  vi.stubEnv("PLUGSEAL_GITHUB_API", github.env.PLUGSEAL_GITHUB_API.replace("http", "https"));
  // The server speaks no TLS, so reaching it through the tunnel is as far as this goes.
  await expect(openSource("acme/kit")).rejects.toMatchObject({ code: "offline" });
  expect(proxy.tunnels).toContain(new URL(github.env.PLUGSEAL_GITHUB_API).host);
});

test("the system's proxy outranks the environment", async () => {
  const { github } = await serveKit();
  const [system, environment] = [await serveProxy(github), await serveProxy(github)];
  vi.stubEnv("HTTP_PROXY", environment.url);
  await openSource("acme/kit", { proxyFor: async () => undefined });
  await fetchPackage("acme/kit", { proxyFor: async () => system.url });
  expect(system.tunnels).not.toEqual([]);
  expect(environment.tunnels).toEqual([]);
});

test("a proxy address that is no URL is named, without its password", async () => {
  await serveKit();
  vi.stubEnv("HTTP_PROXY", "name:secret@ nowhere");
  await expect(openSource("acme/kit")).rejects.toMatchObject({
    message: "The address of the proxy is not a URL that Plugseal can use.",
  });
});
