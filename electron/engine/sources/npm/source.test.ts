import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startProxy } from "../../../testing/github/proxy.ts";
import type { LoopbackRegistry } from "../../../testing/npm.ts";
import { serveRegistry } from "../../../testing/remotes.ts";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { refusal, skillText } from "../../../testing/workspace.ts";
import { newAccess } from "../../api/access.ts";
import { plugsealHome } from "../../base/home.ts";
import { openFromSource } from "../../formats/package.ts";
import { openSource } from "../open.ts";

function publish(registry: LoopbackRegistry, version: string, name = "kit", tag?: string) {
  return registry.publish({ name, version }, { "SKILL.md": skillText("kit", version) }, tag);
}

async function read(text: string, access = {}) {
  return openFromSource(await openSource(text, newAccess(access)), "");
}

test("takes a version, a range or a tag", async () => {
  const registry = await serveRegistry();
  const { dist } = publish(registry, "1.0.0");
  publish(registry, "1.1.0");
  publish(registry, "2.0.0");
  publish(registry, "3.0.0-rc.1", "kit", "next");
  const versions = { "": "2.0.0", "@^1": "1.1.0", "@next": "3.0.0-rc.1" };
  for (const [wanted, version] of Object.entries(versions)) {
    expect((await read(`npm:kit${wanted}`)).origin).toMatchObject({ version });
  }
  expect((await read("npm:kit@v1.0.0")).origin).toMatchObject({
    wanted: "1.0.0",
    integrity: dist.integrity,
  });
  for (const text of ["npm:kit@9", "npm:kit@beta", "npm:other", "npm:kit#path:none"]) {
    expect((await refusal(read(text))).code).toBe("not-found");
  }
});

test("refuses a tarball that lacks its hash, and keeps nothing of it", async () => {
  const registry = await serveRegistry();
  const published = publish(registry, "1.0.0");
  published.tarball = publish(registry, "1.0.1").tarball;
  expect((await refusal(read("npm:kit@1.0.0"))).code).toBe("tampered");
  published.dist.integrity = undefined;
  expect((await refusal(read("npm:kit@1.0.0"))).message).toContain("no hash");
  expect(() => readdirSync(join(plugsealHome(), "cache"))).toThrow();

  published.dist.shasum = createHash("sha1").update(published.tarball).digest("hex");
  expect((await read("npm:kit@1.0.0")).origin).toMatchObject({
    integrity: expect.stringMatching(/^sha512-/),
  });
});

test("an exact version comes from the cache, unless that was changed", async () => {
  const registry = await serveRegistry();
  publish(registry, "1.0.0");
  const { digest } = (await read("npm:kit")).snapshot;
  registry.requests.length = 0;
  expect((await read("npm:kit@1.0.0")).snapshot.digest).toBe(digest);
  expect(registry.requests).toEqual([]);

  const tarballs = join(plugsealHome(), "cache/npm/tarballs");
  writeFileSync(join(tarballs, readdirSync(tarballs)[0]!), publish(registry, "1.0.1").tarball);
  expect((await read("npm:kit@1.0.0")).snapshot.digest).toBe(digest);
  expect(registry.requests).toHaveLength(2);
});

test.each([
  ["plain", (text: string) => text],
  ["with a BOM and CRLF", (text: string) => `\ufeff${text.replaceAll("\n", "\r\n\r\n")}`],
])("a token in an .npmrc that is %s goes only to its registry", async (_name, saved) => {
  const own = await serveRegistry();
  const other = await serveRegistry();
  vi.stubEnv("ACME_TOKEN", "secret");
  const npmrc = `@acme:registry=${own.url}\n${own.url.slice(5)}:_authToken=\${ACME_TOKEN}\n`;
  writeFiles(homedir(), { ".npmrc": saved(npmrc) });
  publish(own, "1.0.0", "@acme/kit");
  publish(other, "1.0.0", "@acme/kit");
  publish(other, "1.0.0");
  own.intercept = ({ url = "" }, response) =>
    url.endsWith(".tgz") &&
    Boolean(response.writeHead(302, { location: other.url + url.slice(1) }).end());
  expect((await read("@acme/kit")).origin).toMatchObject({ registry: own.url });
  await read("npm:kit");
  expect(own.requests.map((each) => each.authorization)).toEqual([
    "Bearer secret",
    "Bearer secret",
  ]);
  expect(other.requests.map((each) => each.authorization)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test("a password in the registry's URL is sent, and not recorded", async () => {
  const registry = await serveRegistry();
  publish(registry, "1.0.0");
  vi.stubEnv("npm_config_registry", registry.url.replace("//", "//me:p%40ss@"));
  expect((await read("npm:kit")).origin).toMatchObject({ registry: registry.url });
  expect(registry.requests[0]?.authorization).toBe(`Basic ${btoa("me:p@ss")}`);
});

test("goes through npm's proxy", async () => {
  const registry = await serveRegistry();
  const proxy = await startProxy(registry.url);
  onTestFinished(() => proxy.stop());
  publish(registry, "1.0.0");
  vi.stubEnv("npm_config_https_proxy", proxy.url);
  await read("npm:kit");
  expect(proxy.tunnels).toContain(new URL(registry.url).host);
});

test("names a refusal, a login page and an endless answer, and can be cancelled", async () => {
  const registry = await serveRegistry();
  const answers = [
    [401, "", "remote-refused"],
    [200, "<html>", "remote-fault"],
    [200, Buffer.alloc(65 * 1024 * 1024), "limit-exceeded"],
  ] as const;
  for (const [status, body, code] of answers) {
    registry.intercept = (_request, response) => Boolean(response.writeHead(status).end(body));
    expect((await refusal(read("npm:kit"))).code).toBe(code);
  }
  const stop = new AbortController();
  registry.intercept = () => {
    stop.abort();
    return true;
  };
  expect((await refusal(read("npm:kit", { signal: stop.signal }))).code).toBe("cancelled");
});

test("trusts the certificate that ca holds, or cafile names", async () => {
  await serveRegistry();
  const cwd = scratchFolder();
  const request = "req -x509 -newkey ed25519 -nodes -keyout key.pem -out ca.pem -subj /CN=test";
  const words = [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", words, { cwd, stdio: "pipe" });
  const [key, cert] = ["key.pem", "ca.pem"].map((name) => readFileSync(join(cwd, name)));
  const server = createServer({ key, cert }, (_request, response) => response.writeHead(404).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  vi.stubEnv("npm_config_registry", `https://127.0.0.1:${(server.address() as AddressInfo).port}`);
  expect((await refusal(read("npm:kit"))).message).toContain("SELF_SIGNED");

  const entry = `ca[]=${JSON.stringify(String(cert).trim())}\n`;
  vi.stubEnv("npm_config_userconfig", join(writeFiles(cwd, { npmrc: entry + entry }), "npmrc"));
  expect((await refusal(read("npm:kit"))).code).toBe("not-found");
  writeFiles(cwd, { npmrc: "" });

  vi.stubEnv("npm_config_cafile", join(cwd, "ca.pem"));
  for (const access of [{}, { proxyFor: async () => undefined }]) {
    expect((await refusal(read("npm:kit", access))).code).toBe("not-found");
  }
  writeFiles(cwd, { "ca.pem": "Not a certificate." });
  expect((await refusal(read("npm:kit"))).code).toBe("invalid-config");
});
