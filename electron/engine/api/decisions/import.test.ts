import fs, { chmodSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { MINIMAL } from "../../../testing/plugin.ts";
import { packageFolder, scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { IS_POSIX } from "../../../testing/systems.ts";
import {
  install,
  open,
  refusal,
  scratchWorkspace,
  skillFolder,
  skillText,
  statuses,
} from "../../../testing/workspace.ts";
import { currentProject } from "../../base/workspace.ts";
import { openLocal } from "../../sources/local.ts";
import { listExtensions } from "../../trust/list.ts";
import { importAll } from "../import-all.ts";
import { renamed } from "../place.ts";
import { importPackage } from "./import.ts";

afterEach(() => vi.restoreAllMocks());

function plugin(id: string) {
  return JSON.stringify({ ...MINIMAL, id });
}

test("imports the snapshot that was read, disabled, with its execute bits", async () => {
  const workspace = scratchWorkspace();
  const source = skillFolder("tidy", { "run.sh": "#!/bin/sh\n" });
  chmodSync(join(source, "run.sh"), 0o755);
  const opened = await open(source);
  writeFiles(source, { "run.sh": "swapped" });

  await importPackage(workspace, opened);
  const script = join(workspace.root, ".codeagent/skills/tidy/run.sh");
  expect(readFileSync(script, "utf8")).toBe("#!/bin/sh\n");
  expect(statSync(script).mode & 0o100).toBe(IS_POSIX ? 0o100 : 0);
  expect(await listExtensions(workspace)).toMatchObject([
    { id: "tidy", status: "disabled", digest: opened.snapshot.digest },
  ]);
});

test("a taken name, in any case, is refused and stays enabled", async () => {
  const workspace = scratchWorkspace();
  await install(workspace, skillFolder("tidy"));
  const other = await open(skillFolder("tidy", { extra: "" }));
  expect((await refusal(importPackage(workspace, other))).code).toBe("name-taken");
  expect((await refusal(importPackage(workspace, renamed(other, "TIDY")))).code).toBe("name-taken");
  await importPackage(workspace, renamed(other, "tidy-2"));
  expect(await statuses(workspace)).toEqual({ tidy: "enabled", "tidy-2": "disabled" });
  expect(() => renamed(other, "../up")).toThrow(/cannot be an id/);
});

test("re-importing what was deleted by hand clears its approval", async () => {
  const workspace = scratchWorkspace();
  const source = skillFolder("tidy");
  await install(workspace, source);
  rmSync(join(workspace.root, ".codeagent/skills/tidy"), { recursive: true });
  expect(await statuses(workspace)).toEqual({ tidy: "missing" });
  await importPackage(workspace, await open(source));
  expect(await listExtensions(workspace)).toMatchObject([
    { status: "disabled", approvedDigest: undefined },
  ]);
});

describe("a rename that fails with EPERM", () => {
  function failRenames(times: number) {
    const rename = fs.renameSync;
    let left = times;
    vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
      if (String(to).includes(".codeagent") && left-- > 0) {
        throw Object.assign(new Error("held"), { code: "EPERM", syscall: "rename" });
      }
      rename(from, to);
    });
  }

  test("twice is retried", async () => {
    const workspace = scratchWorkspace();
    failRenames(2);
    await importPackage(workspace, await open(skillFolder("tidy")));
    expect(await statuses(workspace)).toEqual({ tidy: "disabled" });
  });

  test("always leaves the old approval, and no debris", async () => {
    const workspace = scratchWorkspace();
    const source = skillFolder("tidy");
    const { digest } = await install(workspace, source);
    rmSync(join(workspace.root, ".codeagent/skills/tidy"), { recursive: true });
    failRenames(Number.POSITIVE_INFINITY);
    await expect(importPackage(workspace, await open(source))).rejects.toThrow("held");
    expect(await listExtensions(workspace)).toMatchObject([
      { status: "missing", approvedDigest: digest },
    ]);
    expect(readdirSync(join(workspace.root, ".codeagent")).sort()).toEqual([
      ".gitattributes",
      "skills",
    ]);
  });
});

test("folders copied in by hand are found, and a broken one says why", async () => {
  const workspace = scratchWorkspace();
  writeFiles(join(workspace.root, ".codeagent"), {
    "skills/good/SKILL.md": skillText("good"),
    "skills/empty/notes.txt": "",
    "skills/.DS_Store": "",
    "plugins/notes/plugin.json": plugin("notes"),
    "plugins/wrong-folder/plugin.json": plugin("notes"),
  });
  symlinkSync(skillFolder("linked"), join(workspace.root, ".codeagent/skills/linked"));
  const rows = await listExtensions(workspace);
  expect(rows.map((row) => [row.id, row.status, row.error?.code])).toEqual([
    ["notes", "disabled", undefined],
    ["wrong-folder", "invalid", "invalid-package"],
    ["empty", "invalid", "not-found"],
    ["good", "disabled", undefined],
    ["linked", "invalid", "unsafe-path"],
  ]);
});

test("a cloned link in place of .codeagent is never written through", async () => {
  const workspace = scratchWorkspace();
  const elsewhere = scratchFolder();
  symlinkSync(elsewhere, join(workspace.root, ".codeagent"));
  const refused = await refusal(importPackage(workspace, await open(skillFolder("tidy"))));
  expect(refused.code).toBe("unsafe-path");
  expect(readdirSync(elsewhere)).toEqual([]);
});

test("a workspace holds 64 CodeAgent plugins, and a 65th cannot displace one", async () => {
  const workspace = scratchWorkspace();
  const ids = Array.from({ length: 65 }, (_, index) => `p${String(index).padStart(2, "0")}`);
  const files = Object.fromEntries(ids.map((id) => [`${id}/plugin.json`, plugin(id)]));
  const report = await importAll(workspace, openLocal(packageFolder("all", files)), {
    strict: false,
  });
  expect(report.imported).toHaveLength(64);
  expect(report.failed).toMatchObject([{ path: "p64", error: { code: "limit-exceeded" } }]);

  writeFiles(workspace.root, { ".codeagent/plugins/aaa/plugin.json": plugin("aaa") });
  const invalid = (await listExtensions(workspace)).filter((row) => row.status === "invalid");
  expect(invalid).toMatchObject([{ id: "aaa", error: { code: "limit-exceeded" } }]);
});

test("a workspace holds 2,000 extensions", async () => {
  const workspace = scratchWorkspace();
  const paths = Array.from({ length: 1999 }, (_, index) => `.codeagent/skills/s${index}/SKILL.md`);
  writeFiles(workspace.root, Object.fromEntries(paths.map((path) => [path, "Text."])));
  await importPackage(workspace, await open(skillFolder("last")));
  const refused = await refusal(importPackage(workspace, await open(skillFolder("over"))));
  expect(refused.message).toMatch(/2,000 extensions/);
});

test("the current project is the nearest marked ancestor other than home", () => {
  const home = writeFiles(process.env.HOME!, {
    ".codeagent/x": "",
    "repo/.git": "gitdir: elsewhere",
    "repo/src/deep/x": "",
    "loose/x": "",
  });
  expect(currentProject(join(home, "repo/src/deep")).root).toBe(join(home, "repo"));
  expect(currentProject(join(home, "loose")).root).toBe(join(home, "loose"));
  expect(currentProject(home).personal).toBe(true);
});

test("what someone else keeps in .codeagent is left alone", async () => {
  const workspace = scratchWorkspace();
  const files = { ".gitattributes": "*.md diff\n", ".staging-notes/mine": "" };
  const folder = writeFiles(join(workspace.root, ".codeagent"), files);
  await importPackage(workspace, await open(skillFolder("tidy")));
  expect(readdirSync(join(folder, ".staging-notes"))).toEqual(["mine"]);
  expect(readFileSync(join(folder, ".gitattributes"), "utf8")).toBe("*.md diff\n");
  expect(readFileSync(join(folder, "skills/.gitattributes"), "utf8")).toContain("* -text");
});

test("Plugseal's own home never becomes part of a package", async () => {
  await install(scratchWorkspace(), skillFolder("tidy"));
  const { snapshot } = await open(writeFiles(process.env.HOME!, { "SKILL.md": skillText("home") }));
  expect([...snapshot.files.keys()]).toEqual(["SKILL.md"]);
  expect(snapshot.leftOut).toMatchObject([{ path: ".plugseal" }]);
});
