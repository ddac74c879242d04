import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { fetchPackage, serveGitHub } from "../../../testing/github/vitest.ts";
import { MINIMAL } from "../../../testing/plugin.ts";
import { forgetNetworkSettings, localRepository } from "../../../testing/remotes.ts";
import { type Files, scratchFolder, snapshotOf, writeFiles } from "../../../testing/scratch.ts";
import {
  install,
  installPackage,
  open,
  refusal,
  scratchWorkspace,
  skillFolder,
  skillText,
} from "../../../testing/workspace.ts";
import { newAccess } from "../../api/access.ts";
import { installFromLockfile } from "../../api/install-locked.ts";
import { writeLockfile } from "../../api/lock.ts";
import { checkForUpdates } from "../../api/updates/outdated.ts";
import { openFromSource } from "../../formats/package.ts";
import { openPath, openSource } from "../open.ts";

beforeEach(forgetNetworkSettings);

const SKILL = { "SKILL.md": skillText("kit") };
const FILES = {
  "skills/kit/SKILL.md": SKILL["SKILL.md"],
  "docs/a.md": "A\n",
  "docs/deep/b.md": "B\n",
  LICENSE: "L\n",
};
const LINKS = {
  "skills/kit/docs": "../../docs",
  "skills/kit/README.md": "SKILL.md",
  "skills/kit/chain": "./docs/deep/../terms",
  "skills/kit/around": "../kit/SKILL.md",
  "docs/terms": "../LICENSE",
  "docs/deep/up": "..",
  "docs/back": "../skills/kit",
  "skills/kit/root": "../..",
  "skills/kit/ping": "pong",
  "skills/kit/pong": "ping",
  "skills/kit/gone": "../../nothing",
  "skills/kit/secret": "../../.env",
  "skills/kit/config": "../../.git/config",
  "skills/kit/outside": "../../../outside",
  "skills/kit/passwd": "/etc/passwd",
};
const EXPECTED = snapshotOf({
  ...SKILL,
  "README.md": SKILL["SKILL.md"],
  around: SKILL["SKILL.md"],
  chain: "L\n",
  "docs/a.md": "A\n",
  "docs/deep/b.md": "B\n",
  "docs/terms": "L\n",
});
const LEFT_OUT = "config docs/back docs/deep/up gone outside passwd ping pong root secret";

function link(folder: string, links: Record<string, string>) {
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    symlinkSync(target, join(folder, path));
  }
  return folder;
}

function repository(links: Record<string, string> = LINKS, files: Files = FILES) {
  const made = localRepository("all", files);
  link(made.folder, links);
  made.commit({});
  writeFiles(made.folder, { ".env": "KEY=1", "docs/draft.md": "untracked", "../outside": "x" });
  return { ...made, kit: join(made.folder, "skills/kit") };
}

async function fromArchive(name: string) {
  const path = join(scratchFolder(), name);
  repository().git("archive", "--prefix=all/", `--output=${path}`, "HEAD");
  return openFromSource(await openPath(path), "skills/kit");
}

async function fromGit(spec: string) {
  return openFromSource(await openSource(`${spec}#main::path:skills/kit`, newAccess()), "");
}

async function fromGitHub() {
  const links = Object.entries(LINKS).map(([path, target]) => [path, { link: target }]);
  (await serveGitHub()).create("acme/all", { ...FILES, ...Object.fromEntries(links) });
  return fetchPackage("acme/all/skills/kit");
}

test.each([
  ["a folder", () => open(repository().kit)],
  ["a scan", async () => openFromSource(await openPath(repository().folder), "skills/kit")],
  ["a git URL", () => fromGit(repository().spec)],
  ["GitHub", fromGitHub],
  ["a zip", () => fromArchive("all.zip")],
  ["a tarball", () => fromArchive("all.tar.gz")],
])("from %s, links to tracked files are read, and the others are listed", async (_name, read) => {
  const { snapshot } = await read();
  expect([...snapshot.files.keys()]).toEqual([...EXPECTED.files.keys()]);
  expect(snapshot.digest).toBe(EXPECTED.digest);
  expect(snapshot.files.get("docs/deep/b.md")?.linkedTo).toBe("../../docs/deep/b.md");
  expect(snapshot.files.get("SKILL.md")?.linkedTo).toBeUndefined();
  expect(snapshot.leftOut).toEqual(LEFT_OUT.split(" ").map((path) => ({ path, reason: "link" })));
});

test("a link that the repository does not track reaches none of its files", async () => {
  const { folder } = repository();
  const stranger = writeFiles(join(folder, "downloads/kit"), SKILL);
  link(stranger, { docs: "../../docs", own: "SKILL.md" });
  const { snapshot } = await open(stranger);
  expect([...snapshot.files.keys()]).toEqual(["SKILL.md", "own"]);
});

test("outside a repository, only the package's own files are reached", async () => {
  const folder = link(skillFolder("kit"), { own: "SKILL.md", "skill.md": "SKILL.md", up: "../x" });
  writeFiles(folder, { "../x": "x" });
  const { snapshot } = await open(folder);
  expect([...snapshot.files.keys()]).toEqual(["SKILL.md", "own"]);
  expect(snapshot.leftOut.map(({ path }) => path)).toEqual(["skill.md", "up"]);
});

test("a manifest, or a plugin's folder of skills, may be a link", async () => {
  const links = { "one/SKILL.md": "../skills/kit/SKILL.md", "plugin/skills": "../skills" };
  const { folder } = repository(links);
  expect((await open(join(folder, "one"))).snapshot.digest).toBe(snapshotOf(SKILL).digest);
  const { extension } = await open(join(folder, "plugin"));
  expect(extension.contributions).toMatchObject([{ kind: "skill", name: "kit" }]);
});

test("the strict profile refuses a link, also where its manifest is one", async () => {
  const { folder, kit } = repository(
    { "skills/kit/docs": "../../docs", "plugin/plugin.json": "../manifest.json" },
    { ...FILES, "manifest.json": JSON.stringify(MINIMAL) },
  );
  expect((await refusal(open(kit, { strict: true }))).code).toBe("unsafe-path");
  expect((await refusal(open(join(folder, "plugin")))).code).toBe("unsafe-path");
});

test("links that multiply are stopped by the limit on entries", async () => {
  const links = Array.from({ length: 10 }, (_, level) =>
    [..."abcd"].map((name) => [`${level}/${name}`, `../${level + 1}`]),
  );
  const folder = link(skillFolder("kit", { "10/x": "" }), Object.fromEntries(links.flat()));
  expect((await refusal(open(folder))).message).toContain("10,000 entries");
});

test("reading what is tracked runs nothing that the repository names", async () => {
  const { git, kit } = repository();
  const mark = join(homedir(), "ran");
  git("config", "core.fsmonitor", `touch ${mark}; false`);
  expect((await open(kit)).snapshot.digest).toBe(EXPECTED.digest);
  expect(existsSync(mark)).toBe(false);
});

test("a change behind a link is an update", async () => {
  const { kit, commit } = repository();
  const workspace = scratchWorkspace();
  await install(workspace, kit);
  expect(await checkForUpdates(workspace, newAccess())).toMatchObject([{ status: "current" }]);
  commit({ "docs/a.md": "New\n" });
  expect(await checkForUpdates(workspace, newAccess())).toMatchObject([{ status: "outdated" }]);
});

test.each([
  ["with its links", false, EXPECTED],
  ["when links were left out", true, snapshotOf(SKILL)],
])("a teammate installs what was locked %s", async (_name, withoutLinks, { digest }) => {
  const source = await openSource(`${repository().spec}#main::path:skills/kit`, newAccess());
  const lead = scratchWorkspace();
  const opened = await openFromSource(source, "", { withoutLinks });
  await installPackage(lead, opened, { digest, boundaries: [], publishers: [] });
  await writeLockfile(lead);
  rmSync(join(lead.home, "store"), { recursive: true });
  const teammate = scratchWorkspace();
  const name = "plugseal.lock.json";
  writeFiles(teammate.root, { [name]: readFileSync(join(lead.root, name)) });
  const { restored } = await installFromLockfile(teammate, newAccess());
  expect(restored).toMatchObject([{ digest, from: "origin" }]);
});

test("litter is left out beside a link and behind one", async () => {
  const litter = { "docs/.DS_Store": "", "skills/kit/.DS_Store": "" };
  const { snapshot } = await open(repository(LINKS, { ...FILES, ...litter }).kit);
  expect(snapshot.digest).toBe(EXPECTED.digest);
  expect(snapshot.leftOut.filter(({ reason }) => reason === "litter")).toHaveLength(2);
});
