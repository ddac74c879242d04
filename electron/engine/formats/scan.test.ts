import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Refusal } from "../../../shared/failure.ts";
import { hintText } from "../../../shared/hint.ts";
import { packageFolder, writeFiles } from "../../testing/scratch.ts";
import {
  installPackage,
  open,
  refusal,
  scratchWorkspace,
  skillText,
  statuses,
} from "../../testing/workspace.ts";
import { importAll } from "../api/import-all.ts";
import { openLocal } from "../sources/local.ts";
import { readLedger } from "../state/ledger.ts";
import { findSlots } from "../state/workspace/slots.ts";
import { listExtensions } from "../trust/list.ts";
import { reviewInstalled } from "../trust/review.ts";
import { scanSource } from "./scan.ts";

const MARKETPLACE = ".claude-plugin/marketplace.json";
const SHA = "a1".repeat(20);

const json = JSON.stringify;
const marketplace = (plugins, files = {}) =>
  packageFolder("market", { [MARKETPLACE]: json({ name: "market", plugins }), ...files });
const scan = (folder) => scanSource(openLocal(folder), false);

const DOCS = { name: "Doc Skills", source: "./", strict: false, skills: ["./skills/pdf"] };
const FILES = {
  "README.md": "About.",
  "skills/pdf/SKILL.md": skillText("pdf"),
  "skills/art/SKILL.md": skillText("art"),
  "kit/.claude-plugin/plugin.json": json({ name: "kit" }),
  "kit/.codex-plugin/plugin.json": json({ name: "kit" }),
  "kit/skills/tidy/SKILL.md": skillText("tidy"),
  "kit/extras/spare/SKILL.md": skillText("spare"),
  "bare/commands/go.md": "Go.",
};
const ENTRIES = [
  DOCS,
  { name: "kit", source: "./kit", description: "A kit." },
  { name: "bare", source: "./bare" },
  { name: "far", source: { source: "github", repo: "a/b" } },
];

/** A source that notes each read, and fails at the given file. */
function remote(folder, failAt = undefined) {
  const local = openLocal(folder);
  const reads = [];
  function read(files) {
    reads.push(...files.map(({ path }) => path));
    if (reads.includes(failAt)) {
      throw new Refusal("rate-limited", "The quota is spent.", "Wait.");
    }
    return local.tree.read(files);
  }
  return { ...local, remote: true, tree: { ...local.tree, read }, reads };
}

describe("a scan", () => {
  test("merges a marketplace with the folders, and reads only that when remote", async () => {
    const source = remote(marketplace(ENTRIES, FILES));
    expect(await scanSource(source, false)).toMatchObject([
      { path: ".", format: "claude", entry: "Doc Skills" },
      { path: "bare", format: "claude", name: "bare" },
      { path: "kit", format: "claude", name: "kit", description: "A kit." },
      { path: "kit/extras/spare", format: "skill" },
      { path: "kit/skills/tidy" },
      { path: "skills/art" },
      { path: "skills/pdf" },
      { path: ".", name: "far", source: "https://github.com/a/b" },
    ]);
    expect(source.reads).toEqual([MARKETPLACE]);
  });

  test("fails as a whole when the source does, and not when a marketplace is broken", async () => {
    const refused = await refusal(scanSource(remote(marketplace([]), MARKETPLACE), false));
    expect(refused.code).toBe("rate-limited");
    const broken = packageFolder("m", { [MARKETPLACE]: "{", "a/SKILL.md": "Text." });
    expect(await scan(broken)).toMatchObject([
      { error: { code: "invalid-package" } },
      { name: "a" },
    ]);
  });

  test("lists once what Claude Code's and Codex's marketplaces both name", async () => {
    const plugins = [{ name: "kit", source: { source: "local", path: "./kit" } }, ENTRIES[3]];
    const files = { ...FILES, ".agents/plugins/marketplace.json": json({ plugins }) };
    const candidates = await scan(marketplace(ENTRIES, files));
    expect(candidates).toEqual(await scan(marketplace(ENTRIES, FILES)));
  });

  test.each([
    [{ source: "github", repo: "a/b", ref: "v1", sha: SHA }, `a/b/tree/${SHA}`],
    [{ source: "url", url: "git@github.com:a/b.git", ref: "x/y#z" }, "a/b/tree/x/y%23z"],
    [{ source: "git-subdir", url: "https://github.com/a/b.git", path: "./c" }, "a/b/tree/HEAD/c"],
  ])("the entry %j is at %s", async (source, address) => {
    const [candidate] = await scan(marketplace([{ name: "a", source }]));
    expect(candidate.source).toBe(`https://github.com/${address}`);
  });

  test.each([
    [{ source: "npm", package: "@a/b", version: "^1" }, "npm:@a/b@^1"],
    [
      { source: "url", url: "https://github.com.a.example/a" },
      "git+https://github.com.a.example/a",
    ],
    [
      { source: "git-subdir", url: "git@a.example:b", ref: "v1", path: "c" },
      "git@a.example:b#v1::path:c",
    ],
  ])("the entry %j is %s", async (source, spec) => {
    const [candidate] = await scan(marketplace([{ name: "a", source }]));
    expect(candidate.source).toBe(spec);
  });

  test.each([
    [{ source: "npm", package: "a", registry: "https://a.example" }, "registry of its own"],
    [{ source: "npm", package: "../a" }, "npm package"],
    [{ source: "archive", url: "https://a.example/a.zip" }, "archive"],
    [{ source: "command", command: "make" }, "running a program"],
    [{ source: "url", url: "file:///etc" }, "not a remote repository"],
    [{ source: "github", repo: "/etc/ssh" }, "not a remote repository"],
    [{ source: "github", repo: "a/.." }, "not one that GitHub can have"],
    [{ source: "github", repo: "a/b", ref: "../../c" }, "its path"],
    [{ source: "git-subdir", url: "a/b", path: "../c" }, "its path"],
    [{ source: "github", repo: "a/b", sha: "main" }, "full commit"],
    ["../outside", "inside the marketplace"],
    ["/etc", "inside the marketplace"],
    ["./gone", "no folder"],
    [null, "does not say"],
  ])("the entry %j says why it cannot be imported", async (source, why) => {
    const [candidate] = await scan(marketplace([{ name: "a", source }]));
    expect([candidate.source, candidate.error.message]).toEqual([
      undefined,
      expect.stringContaining(why),
    ]);
  });
});

describe("an entry with no manifest", () => {
  test("is its own paths and the marketplace file, within limits of its own", async () => {
    const folder = marketplace(ENTRIES, { ...FILES, [`${"deep/".repeat(20)}a`]: "" });
    const { snapshot, extension, origin } = await open(folder, { entry: DOCS.name });
    expect([...snapshot.files.keys()]).toEqual([MARKETPLACE, "skills/pdf/SKILL.md"]);
    expect(extension).toMatchObject({ id: "doc-skills", contributions: [{ name: "pdf" }] });
    expect(origin.entry).toBe(DOCS.name);
    expect(hintText((await refusal(open(folder))).hint)).toContain("Scan it");
  });

  test("keeps the whole of a folder that is its own, and starts there", async () => {
    const root = ["$", "{CLAUDE_PLUGIN_ROOT}"].join("");
    const entry = { name: "a", source: "./Own", commands: ["./go.md"] };
    const server = { s: { command: `${root}/run` } };
    const files = { "own/go.md": "Go.", "own/run": "", "own/.mcp.json": json(server) };
    const folder = marketplace([entry], files);
    expect(await scan(folder)).toMatchObject([{ path: ".", entry: "a" }]);
    const { contributions, boundaries } = (await open(folder, { entry: "a" })).extension;
    expect(contributions).toMatchObject([
      { file: "own/go.md" },
      { placeholders: { [root]: { folder: "own" } } },
    ]);
    expect(boundaries[0].caveat).toBeUndefined();
  });

  test.each([
    ["kit", "a package of its own"],
    ["far", "another repository"],
    ["none", "no plugin named"],
    ["Doc Skills", "more than one"],
  ])("the entry %s is refused", async (entry, why) => {
    const folder = marketplace([...ENTRIES, { ...DOCS, name: "doc-skills" }], FILES);
    expect((await refusal(open(folder, { entry }))).message).toContain(why);
  });

  test("is found again when installed, cloned or sealed, and any added file changes it", async () => {
    const workspace = scratchWorkspace();
    const opened = await open(marketplace(ENTRIES, FILES), { entry: DOCS.name });
    const { digest } = opened.snapshot;
    await installPackage(workspace, opened, { digest, boundaries: [], publishers: [] });
    expect(await statuses(workspace)).toEqual({ "doc-skills": "enabled" });

    const clone = scratchWorkspace();
    cpSync(join(workspace.root, ".codeagent"), join(clone.root, ".codeagent"), { recursive: true });
    expect(await listExtensions(clone)).toMatchObject([{ name: DOCS.name, digest }]);

    writeFiles(workspace.root, { ".codeagent/plugins/doc-skills/added.txt": "" });
    const ledger = readLedger(workspace);
    const [slot] = findSlots(workspace, ledger);
    const { review, approved } = await reviewInstalled(workspace, ledger, slot);
    expect(review.changes.files).toEqual([{ path: "added.txt", change: "added" }]);
    expect(approved.extension.contributions).toEqual(opened.extension.contributions);
  });
});

const HOOKS = { Stop: [{ hooks: [{ type: "command", command: "notify" }] }] };
const SERVERS = { api: { type: "http", url: "https://example.com/mcp" } };

describe("an entry beside a manifest", () => {
  const adding = { name: "kit", source: "./kit", hooks: HOOKS, lspServers: { go: {} } };

  test("adds to it, as one candidate that reads the same once installed", async () => {
    const folder = marketplace([{ ...adding, mcpServers: SERVERS }], {
      "kit/.claude-plugin/plugin.json": json({ name: "k", version: "2", mcpServers: SERVERS }),
      "kit/commands/go.md": "Go.",
      ".agents/plugins/marketplace.json": json({ plugins: [{ name: "kit", source: "./kit" }] }),
    });
    expect(await scan(folder)).toMatchObject([{ path: ".", entry: "kit" }]);
    const opened = await open(folder, { entry: "kit" });
    expect(opened.extension).toMatchObject({
      id: "kit",
      version: "2",
      metadata: [],
      contributions: [
        { kind: "command" },
        { kind: "mcp", declaredAt: { file: "kit/.claude-plugin/plugin.json" } },
        { kind: "hook", declaredAt: { file: MARKETPLACE } },
      ],
      omissions: [{ part: 'LSP server "go"', file: MARKETPLACE }],
    });

    const workspace = scratchWorkspace();
    const consent = { digest: opened.snapshot.digest, boundaries: [], publishers: [] };
    await installPackage(workspace, opened, consent);
    const ledger = readLedger(workspace);
    const { current } = await reviewInstalled(workspace, ledger, findSlots(workspace, ledger)[0]);
    expect(current.extension).toEqual(opened.extension);
  });

  test("does not double a hook that it repeats", async () => {
    const files = { "kit/.claude-plugin/plugin.json": json({ name: "kit", hooks: HOOKS }) };
    const { extension } = await open(marketplace([adding], files), { entry: "kit" });
    expect(extension.boundaries).toHaveLength(1);
  });

  test("leaves the folder as the candidate when it names only standard places", async () => {
    const entry = { name: "kit", source: "./kit", skills: ["./skills/tidy"], agents: [] };
    const kit = (await scan(marketplace([entry], FILES))).filter(({ name }) => name === "kit");
    expect(kit).toMatchObject([{ path: "kit", note: undefined }]);
  });

  test("is listed as not applied at the marketplace's root", async () => {
    const files = { ".claude-plugin/plugin.json": json({ name: "kit" }) };
    const folder = marketplace([{ name: "kit", source: "./", hooks: HOOKS }], files);
    expect(await scan(folder)).toMatchObject([{ note: expect.stringContaining("(hooks) is not") }]);
    expect((await open(folder)).extension.omissions).toMatchObject([
      { part: '"hooks" of the marketplace entry "kit"', file: MARKETPLACE },
    ]);
  });
});

describe("importing all", () => {
  test("takes an entry with more than skills, and accounts for every other candidate", async () => {
    const folder = marketplace(
      [
        ...ENTRIES,
        { name: "studio", source: "./", skills: ["./skills/art"], commands: ["./bare/commands"] },
        { name: "packed", source: { source: "archive" } },
      ],
      FILES,
    );
    const report = await importAll(scratchWorkspace(), openLocal(folder), { strict: false });
    const { imported, failed, skipped } = report;
    expect(imported.map(({ id }) => id)).toEqual(["studio", "bare", "kit", "spare", "pdf"]);
    expect(failed).toEqual([]);
    expect(skipped).toMatchObject([
      { path: ".", name: "Doc Skills", reason: expect.stringContaining("only skills") },
      { path: ".", name: "packed", reason: expect.stringContaining("archive") },
      { path: "kit/skills/tidy", reason: "It came with the plugin kit." },
      { path: "skills/art", reason: "It came with the plugin studio." },
      { name: "far", reason: expect.stringContaining("https://github.com/a/b") },
    ]);
    expect(imported.length + skipped.length).toBe((await scan(folder)).length);
  });

  test("skips only the skills that came with a plugin, on a second run too", async () => {
    const workspace = scratchWorkspace();
    const source = openLocal(marketplace(ENTRIES, FILES));
    const { imported, failed } = await importAll(workspace, source, { strict: false });
    expect([imported.map(({ id }) => id), failed]).toEqual([
      ["bare", "kit", "spare", "art", "pdf"],
      [],
    ]);
    expect((await importAll(workspace, source, { strict: false })).imported).toEqual([]);
  });

  test("takes the skills of a plugin that is invalid", async () => {
    const files = { ".claude-plugin/plugin.json": "{", "skills/a/SKILL.md": "Text." };
    const source = openLocal(packageFolder("kit", files));
    expect(await importAll(scratchWorkspace(), source, { strict: false })).toMatchObject({
      imported: [{ id: "a" }],
      failed: [{ path: "." }],
    });
  });

  test("stops when the source fails, and keeps what it has", async () => {
    const workspace = scratchWorkspace();
    const source = remote(marketplace(ENTRIES, FILES), "kit/skills/tidy/SKILL.md");
    const refused = await refusal(importAll(workspace, source, { strict: false }));
    expect([refused.code, refused.message]).toEqual([
      "rate-limited",
      expect.stringContaining("1 extension"),
    ]);
    expect(await statuses(workspace)).toEqual({ bare: "disabled" });
  });
});

test("plugins of other formats, copied in by hand, do not count as CodeAgent's", async () => {
  const workspace = scratchWorkspace();
  const $schema = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";
  for (let index = 0; index < 65; index += 1) {
    writeFiles(join(workspace.root, ".codeagent/plugins"), {
      [`a${index}/plugin.json`]: json({ $schema }),
      [`c${index}/.claude-plugin/plugin.json`]: "{}",
    });
  }
  expect(Object.values(await statuses(workspace))).toEqual(Array(130).fill("disabled"));
});
