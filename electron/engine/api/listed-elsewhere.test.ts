import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { describeOrigin } from "../../../shared/origin.ts";
import { LOCKFILE } from "../../../shared/team.ts";
import { serveGitHub } from "../../testing/github/vitest.ts";
import { localRepository, serveRegistry } from "../../testing/remotes.ts";
import { packageFolder, scratchFolder, writeFiles } from "../../testing/scratch.ts";
import {
  installPackage,
  refusal,
  scratchWorkspace,
  skillText,
  statuses,
} from "../../testing/workspace.ts";
import { readLedger } from "../state/ledger.ts";
import { newAccess } from "./access.ts";
import { scan } from "./discover.ts";
import { installFromLockfile } from "./install-locked.ts";
import { writeLockfile } from "./lock.ts";
import { readSource } from "./read-source.ts";
import { checkForUpdates } from "./updates/outdated.ts";

const CLAUDE = ".claude-plugin/marketplace.json";
const SKILL = { "skills/tidy/SKILL.md": skillText("tidy") };
const PLUGIN = { ".claude-plugin/plugin.json": '{ "name": "far" }', ...SKILL };
const ON_GITHUB = { source: "github", repo: "other/far" };
const DEFINITION = { strict: false, skills: ["./own"] };
const BARE = { "own/SKILL.md": skillText("own") };

function listing(source: unknown, fields = {}, file = CLAUDE) {
  return { [file]: JSON.stringify({ plugins: [{ name: "far", source, ...fields }] }) };
}

function openEntry(market = "acme/market") {
  return readSource(newAccess(), market, { entry: "far" });
}

async function installEntry() {
  const workspace = scratchWorkspace();
  const opened = await openEntry();
  const { digest } = opened.snapshot;
  await installPackage(workspace, opened, { digest, boundaries: [], publishers: [] });
  return { workspace, digest };
}

async function pinned(files, fields = {}) {
  const github = await serveGitHub();
  const far = github.create("other/far", files);
  const sha = far.resolve("main");
  const market = github.create("acme/market", listing({ ...ON_GITHUB, sha }, fields));
  return { github, far, sha, market };
}

async function teammateOf(workspace, edit = (text: string) => text) {
  await writeLockfile(workspace);
  const teammate = scratchWorkspace();
  const text = readFileSync(join(workspace.root, LOCKFILE), "utf8");
  writeFiles(teammate.root, { [LOCKFILE]: edit(text) });
  vi.stubEnv("PLUGSEAL_HOME", scratchFolder());
  return { ...teammate, home: process.env.PLUGSEAL_HOME };
}

function allowOnly(...patterns: string[]) {
  const policy = JSON.stringify({ allowed_sources: patterns });
  vi.stubEnv("PLUGSEAL_ORG_POLICY_DIR", packageFolder("policy", { "policy.json": policy }));
}

test("a scan asks nothing of the other repository, and opening the entry names both", async () => {
  const { github, far, sha } = await pinned(PLUGIN);
  far.commit({ "later.md": "Later." });

  const { candidates } = await scan(newAccess(), "acme/market", {});
  expect(candidates).toMatchObject([{ name: "far", listedIn: "." }]);
  expect(github.requests.filter(({ path }) => path.includes("other/far"))).toEqual([]);

  const { origin, snapshot } = await openEntry();
  expect([...snapshot.files.keys()]).toEqual(Object.keys(PLUGIN));
  expect(describeOrigin(origin)).toMatch(
    `other/far at ${sha}, listed as far by the marketplace acme/market at `,
  );
});

test.each([CLAUDE, ".agents/plugins/marketplace.json"])(
  "a folder at a tag, with no manifest, takes its name from %s",
  async (file) => {
    const github = await serveGitHub();
    github.create("other/far", { "kits/a/skills/tidy/SKILL.md": skillText("tidy") }).tag("v1");
    const source = { source: "git-subdir", url: "other/far", path: "./kits/a", ref: "v1" };
    github.create("acme/market", listing(source, {}, file));
    expect(await openEntry()).toMatchObject({
      extension: { id: "far" },
      origin: { ref: "v1", path: "kits/a", listedBy: { file } },
    });
  },
);

test("an entry on npm is read from the user's registry", async () => {
  const registry = await serveRegistry();
  await registry.publish({ name: "far", version: "1.2.0" }, PLUGIN);
  const market = packageFolder("market", listing({ source: "npm", package: "far", version: "^1" }));
  expect((await openEntry(market)).origin).toMatchObject({
    type: "npm",
    version: "1.2.0",
    listedBy: { marketplace: { type: "path" } },
  });
});

test("an entry on another git host is read at its sha", async () => {
  const { host } = new URL((await serveGitHub()).env.PLUGSEAL_GITHUB_API);
  vi.stubEnv("PLUGSEAL_GITHUB_API", undefined);
  const far = localRepository("far", PLUGIN);
  const sha = far.git("rev-parse", "HEAD");
  far.commit({ "later.md": "Later." });
  const url = `https://${host}/far.git`;
  const rewrite = `[url "${far.spec.replace("git+", "")}"]\ninsteadOf = ${url}\n`;
  vi.stubEnv("HOME", packageFolder("home", { ".gitconfig": rewrite }));
  const market = packageFolder("market", listing({ source: "url", url, sha }));
  expect((await openEntry(market)).origin).toMatchObject({ type: "git", url, commit: sha });
});

test("an entry cannot lead to a repository on this computer", async () => {
  const { spec, folder } = localRepository("far", PLUGIN);
  for (const url of [spec, spec.replace("git+", ""), folder]) {
    const market = packageFolder("market", listing({ source: "url", url }));
    expect((await refusal(openEntry(market))).message).toContain("not a remote repository");
  }
});

test("an entry that cannot be opened says where it led, and why", async () => {
  const github = await serveGitHub();
  github.create("acme/market", listing(ON_GITHUB));
  expect((await refusal(openEntry())).message).toMatch(/lists .?far.? at https:\S+other\/far\. ./);
  github.create("other/far", { "README.md": "Nothing yet." });
  expect((await refusal(openEntry())).message).toContain("the entry declares none");
});

test.each([
  ["its own manifest", PLUGIN, {}],
  ["no manifest", SKILL, {}],
  ["its entry's definition", BARE, DEFINITION],
])("a plugin with %s is restored, and follows the marketplace's pin", async (_, files, fields) => {
  const { github, far, market } = await pinned(files, fields);
  const { workspace, digest } = await installEntry();
  const check = async () => (await checkForUpdates(workspace, newAccess()))[0];
  expect(await statuses(workspace)).toEqual({ far: "enabled" });

  const sha = far.commit({ "later.md": "Later." });
  expect(await check()).toMatchObject({ status: "current" });
  market.commit(listing({ ...ON_GITHUB, sha }, fields));
  expect(await check()).toMatchObject({ status: "outdated" });
  github.create("stranger/far", files);
  market.commit(listing({ source: "github", repo: "stranger/far" }, fields));
  expect(await check()).toMatchObject({ status: "unknown", error: { code: "origin-moved" } });

  const teammate = await teammateOf(workspace);
  const { restored } = await installFromLockfile(teammate, newAccess());
  expect(restored).toMatchObject([{ id: "far", digest, from: "origin" }]);
  expect([...readLedger(teammate).records.values()]).toMatchObject([
    { origin: { repository: "other/far", listedBy: { name: "far" } } },
  ]);
});

test("a lockfile's word does not make a marketplace vouch for a plugin", async () => {
  const { github } = await pinned(PLUGIN);
  const { workspace } = await installEntry();
  const teammate = await teammateOf(workspace, (text) => {
    const json = JSON.parse(text);
    const [{ origin }] = Object.values(json.extensions);
    const commit = github.create("stranger/far", { ...PLUGIN }).resolve("main");
    Object.assign(origin, { repository: "stranger/far", repositoryId: undefined, commit });
    return JSON.stringify(json);
  });
  await installFromLockfile(teammate, newAccess());
  const [record] = readLedger(teammate).records.values();
  expect(record.origin).toMatchObject({ repository: "stranger/far" });
  expect(record.origin).not.toHaveProperty("listedBy");
});

test("an allowed marketplace does not allow what it lists", async () => {
  await pinned(PLUGIN);
  allowOnly("github:acme/*");
  expect((await refusal(installEntry())).code).toBe("policy-restricted");
  allowOnly("github:acme/*", "github:other/far");
  expect(await statuses((await installEntry()).workspace)).toEqual({ far: "enabled" });
});

test("an allowed repository does not allow a stranger's definition of it", async () => {
  await pinned(BARE, DEFINITION);
  allowOnly("github:other/far");
  expect((await refusal(installEntry())).code).toBe("policy-restricted");
});
