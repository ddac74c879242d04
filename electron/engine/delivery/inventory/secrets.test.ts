// biome-ignore-all lint/suspicious/noTemplateCurlyInString: references as configs write them
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { REFERENCE } from "./references.ts";
import { extractSecrets } from "./secrets.ts";

const KEY = "q7Zp2Lk9Xv4Rt8Bn3Mw6Hd1C";
const UUID = "7c1e9a52-3b6d-4f08-9e27-d45a81c6b3f9";
const COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8";

function local(fields: object) {
  return extractSecrets({ type: "stdio", command: "npx", args: [], ...fields });
}

describe("variables", () => {
  test.each([
    ["API_TOKEN", "hunter2", "${API_TOKEN}", "hunter2"],
    ["clientSecret", "open sesame", "${clientSecret}", "open sesame"],
    ["DB_PASSWORD", "/slash", "${DB_PASSWORD}", "/slash"],
    ["TRACKER", KEY, "${TRACKER}", KEY],
    ["TRACKER", UUID, "${TRACKER}", UUID],
    ["DB", "postgres://me:p%40ss@db/app", "postgres://me:${DB_SECRET}@db/app", "p%40ss"],
    ["DB", "Server=db;Password=a b", "${DB}", "Server=db;Password=a b"],
    ["HEADERS", '{"Authorization": "Bearer abc"}', "${HEADERS}", '{"Authorization": "Bearer abc"}'],
    ["TOKEN", "${MINE:-hunter2}", "${MINE}", "hunter2"],
    ["AUTH", "${LOGIN}:hunter2", "${LOGIN}${AUTH_SECRET}", ":hunter2"],
  ])("%s=%s is a secret", (name, text, written, value) => {
    const { transport, values, spots } = local({ env: { [name]: text } });
    expect(transport).toMatchObject({ env: { [name]: written } });
    expect([...values.values()]).toEqual([value]);
    expect(spots.map(({ field }) => field)).toEqual([`env.${name}`]);
  });

  test.each([
    ["API_TOKEN", "${API_TOKEN}"],
    ["API_TOKEN", ""],
    ["AUTH", "Bearer ${TOKEN}"],
    ["MAX_TOKENS", "4096"],
    ["AUTH_MODE", "oauth2"],
    ["TOKEN_URL", "https://auth.example:8443/token"],
    ["GOOGLE_APPLICATION_CREDENTIALS", "/home/me/key.json"],
    ["TENANT_ID", UUID],
    ["DATABASE_URL", "postgres://me@localhost:5432/app"],
    ["MODEL", "Llama-3.1-70B-Instruct-Turbo"],
  ])("%s=%s is not", (name, text) => {
    expect(local({ env: { [name]: text } }).spots).toEqual([]);
  });
});

describe("arguments", () => {
  test.each([
    [["--api-key", "hunter2"], "args[1]"],
    [["--token=hunter2"], "args[0]"],
    [["--token=-hunter2"], "args[0]"],
    [["--password", "hunter2=A"], "args[1]"],
    [["-e", "GITHUB_TOKEN=hunter2"], "args[1]"],
    [["--header", "Authorization: Bearer hunter2"], "args[1]"],
    [["postgres://me:hunter2@db/app"], "args[0]"],
    [["--config", '{"apiKey":"hunter2"}'], "args[1]"],
    [["-c", "serve --password hunter2"], "args[1]"],
    [[KEY], "args[0]"],
  ])("%j holds a secret", (args, field) => {
    const { transport, spots } = local({ args });
    expect(spots.map((spot) => spot.field)).toEqual([field]);
    expect(JSON.stringify(transport)).not.toMatch(new RegExp(`hunter2|${KEY}`));
  });

  test.each([
    [["-y", "@modelcontextprotocol/server-sequential-thinking@2025.7.1"]],
    [["run", "-e", "GITHUB_TOKEN", "ghcr.io/example/auth:latest"]],
    [["--from", `git+https://github.com/example/server@${COMMIT}`]],
    [["--no-auth", "serve", "--key", "./server.pem", "--token", "--verbose"]],
  ])("%j holds none", (args) => {
    expect(local({ args }).spots).toEqual([]);
  });

  test("a secret of a variable is found again in an argument", () => {
    const { spots } = local({
      args: ["correct-horse-battery"],
      env: { PASSWORD: "correct-horse-battery" },
    });
    expect(spots.map(({ field }) => field)).toEqual(["env.PASSWORD", "args[0]"]);
  });
});

test("an address keeps its host, and loses its login, its key and its token", () => {
  const url = `https://me:p%40ss@mcp.example/s/${KEY}/mcp?v=2&api_key=hunter2`;
  const { transport, values, spots } = extractSecrets({
    type: "http",
    url,
    headers: { Accept: "*/*" },
  });
  expect(transport).toEqual({
    type: "http",
    url: "https://mcp.example/s/${URL_SECRET}/mcp?v=2&api_key=${URL_SECRET_2}",
    headers: { Accept: "*/*", Authorization: "Basic ${AUTHORIZATION}" },
  });
  expect([...values.values()]).toEqual([KEY, "hunter2", btoa("me:p@ss")]);
  expect(spots.map(({ field }) => field)).toEqual(["url"]);
});

test("filling the references in gives back every value", () => {
  const piece = fc.constantFrom(
    KEY,
    UUID,
    "https://",
    "a:b@",
    "token=",
    "&",
    "/",
    " ",
    "x",
    "Bearer ",
  );
  const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(""));
  const env = fc.dictionary(fc.constantFrom("TOKEN", "A", "A_SECRET", "a.key", "URL"), text);
  const property = fc.property(env, (given) => {
    const { transport, values } = local({ env: given });
    const filled = JSON.stringify(transport).replace(REFERENCE, (_, name) => values.get(name)!);
    expect(JSON.parse(filled).env).toEqual({ ...given });
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});
