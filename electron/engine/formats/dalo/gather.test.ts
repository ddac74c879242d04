import { cpSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { ZipFile } from "yazl";
import { daloFiles, daloManifest, daloSource } from "../../../testing/dalo.ts";
import { fetchPackage, serveGitHub } from "../../../testing/github/vitest.ts";
import { forgetNetworkSettings, localRepository } from "../../../testing/remotes.ts";
import { type Files, packageFolder, scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { open, refusal, scratchWorkspace, skillText } from "../../../testing/workspace.ts";
import { newAccess } from "../../api/access.ts";
import { importPackage } from "../../api/decisions/import.ts";
import { importAll } from "../../api/import-all.ts";
import { installFromLockfile } from "../../api/install-locked.ts";
import { writeLockfile } from "../../api/lock.ts";
import { latestVersion } from "../../api/updates/incoming.ts";
import { Origins } from "../../api/updates/origins.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import type { Workspace } from "../../base/workspace.ts";
import { openLocal } from "../../sources/local.ts";
import { openPath, openSource } from "../../sources/open.ts";
import { readLedger } from "../../state/ledger.ts";
import { openInstalled } from "../../state/workspace/installed.ts";
import { SlotIndex } from "../../trust/find.ts";
import { openFromSource } from "../package.ts";
import { scanSource } from "../scan.ts";

const PLUGINS = {
  demo: { members: { "skill:review": "required" }, tools: [{}] },
  other: { members: { "skill:tidy": "required" } },
};
const PATHS = ["plugins/demo/PLUGIN.toml", "plugins/demo/tool.mjs", "skills/review/SKILL.md"];

const demoIn = (source: string, options = {}) => open(join(source, "plugins/demo"), options);
const slotIn = (workspace: Workspace) =>
  new SlotIndex(workspace, readLedger(workspace)).require("demo");

async function zipOf(files: Files) {
  const zip = new ZipFile();
  for (const [path, content] of Object.entries(files)) {
    zip.addBuffer(Buffer.from(content), `company-1.0/${path}`);
  }
  zip.end();
  const path = join(scratchFolder(), "company.zip");
  writeFileSync(path, await buffer(zip.outputStream));
  return path;
}

test("a folder, a zip, GitHub and git give the same snapshot and hashes", async () => {
  forgetNetworkSettings();
  const files = daloFiles(PLUGINS);
  (await serveGitHub()).create("acme/kit", files);
  const git = await openSource(
    `${localRepository("kit", files).spec}#main::path:plugins/demo`,
    newAccess(),
  );
  const local = await demoIn(daloSource(PLUGINS));
  expect([...local.snapshot.files.keys()]).toEqual(PATHS);

  const zipped = await openFromSource(await openPath(await zipOf(files)), "", { entry: "demo" });
  for (const each of [
    zipped,
    await fetchPackage("acme/kit/plugins/demo"),
    await openFromSource(git, ""),
  ]) {
    expect(each.snapshot.digest).toBe(local.snapshot.digest);
    expect(each.extension).toEqual(local.extension);
    const latest = await new Origins(newAccess()).latest(scratchWorkspace(), each.origin!);
    expect(latest.snapshot.digest).toBe(local.snapshot.digest);
  }
});

test("a source is scanned, and its members are not imported a second time", async () => {
  const folder = daloSource(PLUGINS, { "plugins/broken/PLUGIN.toml": "schema_version = 2" });
  const source = openLocal(folder);
  expect((await refusal(open(folder))).message).toContain("is a dalo source");
  expect((await scanSource(source, false)).slice(0, 2)).toMatchObject([
    { path: "plugins/broken", format: "dalo", error: { code: "invalid-package" } },
    { path: "plugins/demo", format: "dalo", digest: (await demoIn(folder)).snapshot.digest },
  ]);
  const report = await importAll(scratchWorkspace(), source, { strict: false });
  expect(report.imported.map(({ id }) => id)).toEqual(["demo", "other"]);
  expect(report.skipped.map(({ path }) => path)).toEqual(["skills/review", "skills/tidy"]);
});

test("the source's id and selection survive an update, a clone and the lockfile", async () => {
  const workspace = scratchWorkspace();
  const selection = '[selection]\nplugins = [{ ref = "company:demo", requirement = "required" }]';
  const plugins = { demo: { members: { "skill:acme:review": "required" }, tools: [{}] } };
  const source = writeFiles(
    join(workspace.root, "kit"),
    daloFiles(plugins, {
      "dalo.toml": `[source]\nid = "company"\n${selection}`,
      "skills/review/SKILL.md": skillText("review"),
    }),
  );
  const opened = await demoIn(source, { sourceId: "acme" });
  const { identity, placement, boundaries } = opened.extension;
  expect([identity, placement]).toEqual(["acme:demo", { sourceId: "acme", selected: "required" }]);
  const same = { extension: { identity, placement, boundaries } };
  await importPackage(workspace, opened);
  await writeLockfile(workspace);
  expect(await latestVersion(workspace, slotIn(workspace), new Origins(newAccess()))).toMatchObject(
    same,
  );

  const [withFolder, withLockfile] = [scratchWorkspace(), scratchWorkspace()];
  cpSync(join(workspace.root, ".codeagent"), join(withFolder.root, ".codeagent"), {
    recursive: true,
  });
  cpSync(workspace.root, withLockfile.root, { recursive: true });
  rmSync(join(withLockfile.root, ".codeagent"), { recursive: true });
  await installFromLockfile(withLockfile, newAccess());
  for (const clone of [withFolder, withLockfile]) {
    expect(await openInstalled(clone, slotIn(clone))).toMatchObject(same);
    expect(slotIn(clone).record?.approval).toBeUndefined();
  }
});

test("nothing beside a plugin is read unless it lies in a plugins folder", async () => {
  const root = packageFolder("downloads", {
    "misc/demo/PLUGIN.toml": daloManifest("demo", { members: { "skill:review": "optional" } }),
    "skills/review/SKILL.md": skillText("review"),
  });
  const { snapshot, extension } = await open(join(root, "misc/demo"));
  expect([...snapshot.files.keys()]).toEqual(["plugins/demo/PLUGIN.toml"]);
  expect(extension.omissions).toMatchObject([{ part: "optional member skill:review" }]);
});

test("catalogs are listed as not fetched", async () => {
  const catalog = '[[catalog]]\nid = "more"\nurl = "git@example.com:a/b"\nversion = "v1"';
  const { extension } = await demoIn(daloSource(PLUGINS, { "dalo.toml": catalog }));
  expect(extension).toMatchObject({
    identity: "source:demo",
    omissions: [{ part: "catalog more" }],
  });
});

test("a selection that misspells the source's id is listed, and selects nothing", async () => {
  const selection = 'selection.plugins = [{ ref = "Company:demo", requirement = "required" }]';
  const files = { "dalo.toml": `source.id = "company"\n${selection}` };
  const { extension } = await demoIn(daloSource(PLUGINS, files));
  expect(extension.placement?.selected).toBeUndefined();
  expect(extension.omissions).toMatchObject([{ part: "selection of Company:demo" }]);
});

test.each<[string, Files]>([
  ["is ambiguous", { "more/copy/SKILL.md": skillText("review") }],
  ["dalo.toml:1: sources", { "dalo.toml": "[sources]" }],
  ["source.id", { "dalo.toml": '[source]\nid = ".."' }],
  ["holds credentials", { "dalo.toml": '[[catalog]]\nid="a"\nurl="https://u:p@h/r"\nref="v1"' }],
  [
    "Several plugins have this id",
    daloFiles({ demo: { plugin: { id: "one" } }, other: { plugin: { id: "one" } } }),
  ],
  ["limit of the dalo plugin profile", { [`plugins/demo/${"a/".repeat(33)}file`]: "" }],
  [
    "would be read as a Claude Code plugin",
    {
      "skills/review/SKILL.md": skillText("renamed"),
      ".claude-plugin/SKILL.md": skillText("review"),
      ".claude-plugin/plugin.json": '{"name":"demo"}',
    },
  ],
])("refuses with “%s”", async (cause, files) => {
  expect((await refusal(demoIn(daloSource(PLUGINS, files)))).message).toContain(cause);
});

test.each(["plugins/demo/link", "skills/review/link"])("refuses the link %s", async (path) => {
  const source = daloSource(PLUGINS);
  symlinkSync(join(source, "dalo.toml"), join(source, path));
  expect(await refusal(demoIn(source))).toMatchObject({ code: "unsafe-path" });
});

test("refuses a file of more than 64 MiB", async () => {
  const source = daloSource(PLUGINS, { "skills/review/big": "" });
  truncateSync(join(source, "skills/review/big"), 64 * MIB + 1);
  expect((await refusal(demoIn(source))).message).toContain("big is larger than 64 MiB");
});
