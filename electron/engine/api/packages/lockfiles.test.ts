import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { serveRegistry } from "../../../testing/remotes.ts";
import { packageFolder } from "../../../testing/scratch.ts";
import { userWith } from "../../../testing/servers/pins.ts";
import { clearCache } from "../../sources/cache.ts";
import { treePath } from "../../state/package-trees.ts";

const NEEDS = { "@acme/top": "latest", alias: "npm:dep@^2" };
const OLD = ["@acme/top@1.0.0", "dep@2.0.0", "dep@1.0.0"];

type Hashes = Record<"top" | "one" | "two", string>;

const LOCKS: Record<string, [string, (hashes: Hashes) => string]> = {
  bun: [
    "bun.lock",
    ({ top, one, two }) => `{ "lockfileVersion": 1, "packages": {
      "@acme/top": ["@acme/top@1.0.0", "", { "dependencies": { "dep": "^1" } }, "${top}"],
      "alias": ["dep@2.0.0", "https://elsewhere.invalid/dep.tgz", {}, "${two}"],
      "dep": ["dep@1.0.0", "", {}, "${one}"],
      "own": ["own@workspace:own"],
    } }`,
  ],
  pnpm: [
    "pnpm-lock.yaml",
    ({ top, one, two }) => `lockfileVersion: '9.0'\npackages:
  '@acme/top@1.0.0':\n    resolution: {integrity: ${top}}
  /dep@1.0.0(peer@1.0.0):\n    resolution: {integrity: ${one}}
  /dep/2.0.0_peer@1.0.0:\n    resolution: {integrity: ${two}}\n`,
  ],
  "yarn 1": [
    "yarn.lock",
    ({ top, one, two }) => `# yarn lockfile v1\n
"@acme/top@latest", "@acme/top@^1":\n  version "1.0.0"\n  integrity ${top}\n  dependencies:\n    dep "^1"\n
"alias@npm:dep@^2":\n  version "2.0.0"\n  integrity ${two}\n
dep@^1, dep@~1.0:\n  version "1.0.0"\n  integrity ${one}\n`,
  ],
  "yarn 4": [
    "yarn.lock",
    () => `__metadata:\n  version: 8\n
"@acme/top@npm:latest, @acme/top@npm:^1":\n  version: 1.0.0\n
"alias@npm:dep@^2":\n  version: 2.0.0\n
"dep@npm:^1, dep@npm:~1.0":\n  version: 1.0.0\n`,
  ],
};

let registry: Awaited<ReturnType<typeof serveRegistry>>;
let hashes: Hashes;

function publish(name: string, version: string, daysOld = 30) {
  const dependencies = name === "dep" ? {} : { dep: "^1" };
  return registry.publish({ name, version, dependencies }, {}, "latest", daysOld).dist.integrity;
}

beforeEach(async () => {
  registry = await serveRegistry();
  const top = publish("@acme/top", "1.0.0");
  hashes = { top, one: publish("dep", "1.0.0"), two: publish("dep", "2.0.0") };
  publish("@acme/top", "1.1.0");
  publish("dep", "1.1.0");
  publish("dep", "2.1.0");
});

function pluginWith(files: Record<string, string>, more = {}, line = "bun run start") {
  const manifest = JSON.stringify({ dependencies: NEEDS, devDependencies: { no: "1" }, ...more });
  return userWith(line, {}, { "package.json": manifest, ...files });
}

async function releases(user) {
  return (await user.shown()).sealing.tree.packages.map((it) => `${it.name}@${it.version}`);
}

test.each(Object.entries(LOCKS))("%s's lockfile decides the versions", async (_, [file, text]) => {
  const saved = `\uFEFF${text(hashes).replaceAll("\n", "\r\n")}`;
  expect(await releases(await pluginWith({ [file]: saved }, {}, "node a.js"))).toEqual(OLD);
});

test.each(["bun", "pnpm", "yarn 1"])("%s's other hash or conflict stops the yes", async (id) => {
  const [file, text] = LOCKS[id]!;
  const swapped = await pluginWith({ [file]: text({ ...hashes, one: hashes.two }) });
  expect(await swapped.wording()).toMatch(/cannot be approved.*not the tarball that was locked/);
  const torn = await pluginWith({ [file]: `<<<<<<< ours\n${text(hashes)}` });
  expect(await torn.wording()).toContain(`The ${file} of kit is empty, has a merge conflict`);
});

test("a young locked release waits, Bun needs no lockfile, and patches are said", async () => {
  publish("dep", "1.2.0", 1);
  const young = LOCKS["yarn 4"]![1](hashes).replace(/1\.0\.0\n$/, "1.2.0\n");
  expect(await (await pluginWith({ "yarn.lock": young })).wording()).toContain("3 days old yet");
  const forced = await pluginWith({}, { resolutions: { "**/dep": "1.0.0" } });
  expect(await releases(forced)).toEqual(["@acme/top@1.1.0", "dep@2.1.0", "dep@1.0.0"]);
  const patched = await pluginWith({}, { patchedDependencies: { "dep@1.0.0": "a.patch" } });
  expect(await patched.wording()).toContain("cannot be sealed. It patches");
});

test("a clone's lockfile cannot overrule the plugin's own", async () => {
  const lead = await pluginWith({ "bun.lock": LOCKS.bun![1](hashes) });
  await lead.approve();
  const mate = await lead.teammate();
  const file = join(mate.workspace.root, "plugseal.lock.json");
  const lock = JSON.parse(readFileSync(file, "utf8"));
  const other = { version: "1.3.0", integrity: publish("dep", "1.3.0") };
  Object.assign(lock.extensions["plugin:kit"].packages["mcp:main"].at(-1), other);
  writeFileSync(file, JSON.stringify(lock));
  clearCache("npm");
  expect(await releases(mate)).toEqual(OLD);
});

test.skipIf(process.platform === "win32")(
  "only the plugin's own bun install is skipped",
  async () => {
    const user = await pluginWith({});
    await user.approve();
    const tree = treePath(user.workspace.home, (await user.server()).packages!);
    vi.stubEnv("PATH", join(tree, "node_modules/.bin"));
    vi.stubEnv("npm_execpath", "/bin/echo");
    const run = (cwd: string, word: string) => spawnSync("bun", [word], { cwd }).stdout.toString();
    const elsewhere = packageFolder("other", { "package.json": "{}" });
    expect([run(tree, "install"), run(tree, "a.ts"), run(elsewhere, "install")]).toEqual([
      "",
      "a.ts\n",
      "install\n",
    ]);
  },
);
