import { expect, test } from "vitest";
import { serveRegistry } from "../../../testing/remotes.ts";
import { refusal } from "../../../testing/workspace.ts";
import { newAccess } from "../../api/access.ts";
import { resolveRunner } from "./resolve-tree.ts";

/** `{ "a@1.0.0": manifest }` publishes a. */
async function serve(graph: Record<string, object>) {
  const registry = await serveRegistry();
  for (const [release, manifest] of Object.entries(graph)) {
    const [name, version] = release.split(/(?!^)@/) as [string, string];
    registry.publish({ name, version, bin: "main.js", ...manifest }, { "main.js": "" });
  }
  return registry;
}

const resolve = (pins?) =>
  resolveRunner({ specs: ["srv@latest"], runnerArguments: 1 }, newAccess(), pins);
const layout = ({ packages }) =>
  packages.map(({ path, version }) => `${path.replaceAll("node_modules/", "")} ${version}`);

test("a package shares its peer with its owner, where hoisting alone would split them", async () => {
  await serve({
    "srv@1.0.0": { dependencies: { "@ui/host": "1", view: "1" } },
    "view@1.0.0": { dependencies: { "@ui/host": "2", addon: "1" } },
    "addon@1.0.0": { peerDependencies: { "@ui/host": "^2" } },
    "@ui/host@1.0.0": {},
    "@ui/host@2.0.0": {},
  });
  expect(layout(await resolve())).toEqual([
    "@ui/host 1.0.0",
    "srv 1.0.0",
    "view 1.0.0",
    "view/@ui/host 2.0.0",
    "view/addon 1.0.0",
  ]);
});

test("pins give the same tree after a newer release, and cannot bring in another package", async () => {
  const registry = await serve({
    "srv@1.0.0": { dependencies: { a: "^1", old: "npm:a@0.1.0" } },
    "a@0.1.0": {},
    "a@1.0.0": {},
  });
  const first = await resolve();
  const newer = registry.publish({ name: "a", version: "1.1.0" }).dist;
  const { integrity } = registry.publish({ name: "stranger", version: "1.0.0" }).dist;
  const stranger = { name: "stranger", version: "1.0.0", integrity };
  const extra = ["node_modules/stranger", "../out"].map((path) => ({ ...stranger, path }));
  expect(await resolve([...first.packages, ...extra])).toEqual(first);

  for (const change of [stranger, { integrity: newer.integrity }]) {
    const pins = first.packages.with(0, { ...first.packages[0]!, ...change });
    expect((await refusal(resolve(pins))).code).toBe("tampered");
  }
});

test("a shrinkwrap decides its package's versions, and bundled packages are not fetched", async () => {
  const registry = await serve({});
  const { integrity } = registry.publish({ name: "a", version: "1.0.0" }).dist;
  registry.publish({ name: "a", version: "1.1.0" });
  const needs = { dependencies: { a: "^1", inside: "1" }, bundledDependencies: ["inside"] };
  const packages = { "node_modules/a": { version: "1.0.0", integrity } };
  registry.publish(
    { name: "srv", version: "1.0.0", bin: "main.js", _hasShrinkwrap: true, ...needs },
    { "main.js": "", "npm-shrinkwrap.json": JSON.stringify({ packages }) },
  );
  const tree = await resolve();
  expect(layout(tree)).toEqual(["srv 1.0.0", "srv/a 1.0.0"]);
  expect(await resolve(tree.packages)).toEqual(tree);
});

test("an optional package may be absent, but an outage gives no other tree", async () => {
  const optionalDependencies = { absent: "1", a: "1", local: "file:../local" };
  const registry = await serve({ "srv@1.0.0": { optionalDependencies }, "a@1.0.0": {} });
  expect(layout(await resolve())).toEqual(["a 1.0.0", "srv 1.0.0"]);
  registry.intercept = ({ url }, response) => url === "/a" && !!response.writeHead(403).end();
  expect((await refusal(resolve())).code).toBe("remote-refused");
});

test("nothing is taken from a repository, a URL or a path", async () => {
  const registry = await serve({});
  const specs = [`git+${registry.url}a.git`, `${registry.url}a.tgz`, "file:../a", "workspace:*"];
  for (const dependencies of [...specs.map((a) => ({ a })), { "../a": "1" }]) {
    registry.publish({ name: "srv", version: "1.0.0", dependencies });
    expect((await refusal(resolve())).message).toContain("only from a registry");
  }
  expect(new Set(registry.requests.map(({ path }) => path))).toEqual(new Set(["srv"]));
});

test("it stops in a cycle that nests for ever", async () => {
  await serve({
    "srv@1.0.0": { dependencies: { a: "1" } },
    "a@1.0.0": { dependencies: { b: "1" } },
    "b@1.0.0": { dependencies: { a: "2" } },
    "a@2.0.0": { dependencies: { b: "2" } },
    "b@2.0.0": { dependencies: { a: "1" } },
  });
  expect((await refusal(resolve())).message).toContain("in a circle");
});
