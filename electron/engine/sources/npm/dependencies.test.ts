import { expect, test, vi } from "vitest";
import type { PinnedDependency } from "../../../../shared/review.ts";
import { serveRegistry } from "../../../testing/remotes.ts";
import { scratchFolder } from "../../../testing/scratch.ts";
import { refusal } from "../../../testing/workspace.ts";
import { newAccess } from "../../api/access.ts";
import { DEFAULT_PROFILE } from "../../base/snapshot/profile.ts";
import { Remotes } from "../remotes.ts";
import type { Dependencies, DependencyRequest } from "../source.ts";

/** `{ "a@1.0.0": { b: "^1" } }` publishes a, which needs b. */
async function serve(graph: Record<string, Record<string, string>>) {
  const registry = await serveRegistry();
  for (const [release, dependencies] of Object.entries(graph)) {
    const [name, version] = release.split("@") as [string, string];
    registry.publish({ name, version, dependencies }, { "index.js": release });
  }
  return registry;
}

async function resolve(request: DependencyRequest = {}, dependencies?: PinnedDependency[]) {
  const place = { type: "npm", name: "kit", wanted: "1.0.0", path: "", dependencies } as const;
  return (await new Remotes(newAccess()).open(place)).dependenciesOf!("", request);
}

function layout({ pins }: Dependencies) {
  return pins.map(({ path, version }) => `${path.replaceAll("node_modules/", "")} ${version}`);
}

const CLASH = {
  "kit@1.0.0": { a: "^1", b: "^1", host: "*" },
  "a@1.0.0": { b: "^2", c: "^1" },
  "b@1.0.0": { c: "^1" },
  "b@2.0.0": { a: "^1", old: "npm:b@1.0.0" },
  "c@1.0.0": {},
};

test("shares what fits, nests what clashes, and skips what the host supplies", async () => {
  await serve(CLASH);
  const found = await resolve({ skip: ["host"] });
  expect(layout(found)).toEqual(["a 1.0.0", "a/b 2.0.0", "b 1.0.0", "c 1.0.0", "old 1.0.0"]);
  const nested = found.files.find(({ path }) => path === "node_modules/a/node_modules/b/index.js");
  expect(Buffer.from(nested!.bytes).toString()).toBe("b@2.0.0");
});

test("pins give the same bytes after a newer release, and cannot bring in another package", async () => {
  const registry = await serve(CLASH);
  const request = { skip: ["host"] };
  const first = await resolve(request);
  const { dist } = registry.publish({ name: "c", version: "1.1.0" });
  vi.stubEnv("PLUGSEAL_HOME", scratchFolder());
  expect(await resolve(request, first.pins)).toEqual(first);
  expect(layout(await resolve(request))).toContain("c 1.1.0");

  const withC = (change: object) =>
    first.pins.map((pin) => (pin.name === "c" ? { ...pin, ...change } : pin));
  expect((await refusal(resolve(request, withC({ integrity: dist.integrity })))).code).toBe(
    "tampered",
  );
  await resolve(request, withC({ name: "stranger" }));
  expect(registry.requests.map(({ path }) => path)).not.toContain("stranger");
});

test("ranges are met from the cache when the registry is away", async () => {
  const registry = await serve(CLASH);
  const first = await resolve({ skip: ["host"] });
  await registry.stop();
  expect(await resolve({ skip: ["host"] })).toEqual(first);
});

test("takes peers, optional and bundled packages, and a shrinkwrap's versions", async () => {
  const registry = await serve({ "peer@1.0.0": {}, "extra@1.0.0": {} });
  const { integrity } = registry.publish({ name: "a", version: "1.0.0" }).dist;
  registry.publish({ name: "a", version: "1.1.0" });
  registry.publish({ name: "binary", version: "1.0.0", os: ["linux"] });
  const manifest = {
    dependencies: { a: "^1", inside: "1" },
    devDependencies: { absent: "1" },
    bundleDependencies: ["inside"],
    optionalDependencies: { extra: "1", binary: "1", absent: "1" },
    peerDependencies: { peer: "1", maybe: "1" },
    peerDependenciesMeta: { maybe: { optional: true } },
  };
  registry.publish(
    { name: "kit", version: "1.0.0", ...manifest },
    {
      "node_modules/inside/index.js": "",
      "npm-shrinkwrap.json": JSON.stringify({
        packages: { "node_modules/a": { version: "1.0.0", integrity } },
      }),
    },
  );
  const found = await resolve();
  expect(layout(found)).toEqual(["a 1.0.0", "extra 1.0.0", "peer 1.0.0"]);
  expect(found.files.map(({ path }) => path)).toContain("node_modules/inside/index.js");
});

test.each([{ a: "github:acme/a" }, { a: "file:../a" }, { "../a": "1" }])(
  "refuses the dependency %j",
  async (needs) => {
    await serve({ "kit@1.0.0": needs });
    expect((await refusal(resolve())).message).toContain("only from a registry");
  },
);

test("stops at its limits, and in a cycle that nests for ever", async () => {
  await serve({
    "kit@1.0.0": { a: "1" },
    "a@1.0.0": { b: "1" },
    "b@1.0.0": { a: "2" },
    "a@2.0.0": { b: "2" },
    "b@2.0.0": { a: "1" },
  });
  expect((await refusal(resolve())).message).toContain("levels of node_modules");
  const profile = { ...DEFAULT_PROFILE, files: 3 };
  expect((await refusal(resolve({ profile }))).message).toContain("3 files");
});
