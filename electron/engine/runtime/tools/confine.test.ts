import { readdirSync, renameSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { project } from "../../../testing/built-in-tools.ts";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { refusal } from "../../../testing/workspace.ts";

async function expectHidden({ refused }, path) {
  const calls = {
    read: { path },
    ls: { path },
    find: { path, pattern: "*" },
    grep: { path, pattern: "." },
    write: { path, content: "x" },
    edit: { path, oldText: "a", newText: "b" },
  };
  for (const [name, input] of Object.entries(calls)) {
    expect((await refused(name, input)).code, `${name} ${path}`).toBe("denied");
  }
}

test("no spelling or link leads out of the workspace", async () => {
  const parent = writeFiles(scratchFolder(), { "app-old/secret": "a" });
  const outside = join(parent, "app-old");
  const tools = project({}, join(parent, "app"));
  tools.link("folder", outside);
  tools.link("file", "../app-old/secret");
  tools.link("dangling", "../app-old/new");
  tools.link("winding", "folder/../new");
  const paths = [
    "..",
    "../app-old/secret",
    outside,
    "~/x",
    "folder/a/b",
    "file",
    "dangling",
    "winding",
  ];
  for (const path of paths) {
    await expectHidden(tools, path);
  }
  expect(await tools.call("grep", { pattern: "a" })).toBe("[No matching lines found.]");
  expect(readdirSync(outside)).toEqual(["secret"]);
});

test("a link that stays inside is followed, and the operation names the real file", async () => {
  const { root, link, call, prepare, refused } = project();
  link("alias", "real/file");
  link("circle", "circle");
  await call("write", { path: "alias", content: "a" });
  expect(await call("read", { path: join(root, "real/file") })).toBe("a");
  expect(prepare("read", { path: "alias" }).operation).toEqual({
    type: "read",
    path: join(root, "real/file"),
  });
  expect((await refused("read", { path: "circle" })).code).toBe("unsafe-path");
});

test.each(["outside", ".claude", "other"])(
  "a link to %s swapped in before the run is noticed",
  async (to) => {
    const { root, link, prepare } = project({ "docs/a": "", ".claude/a": "", "other/a": "" });
    const target = to === "outside" ? writeFiles(scratchFolder(), { a: "" }) : join(root, to);
    const call = prepare("write", { path: "docs/new", content: "x" });
    renameSync(join(root, "docs"), join(root, "moved"));
    link("docs", target);
    expect((await refusal(call.run())).code).toBe("denied");
    expect(readdirSync(target)).toEqual(["a"]);
  },
);

test.each([
  ".codeagent/skills/a/SKILL.md",
  "plugseal.lock.json",
  ".cortex/config.toml",
  ".codework/a",
  ".git/hooks/pre-commit",
  ".claude/settings.json",
  ".claude.json",
  ".agents",
  ".codex",
  ".gemini",
  ".cursor",
  ".copilot",
  ".opencode",
  "opencode.json",
  ".config/opencode/a",
  ".mcp.json",
  ".vscode/mcp.json",
  ".github/hooks/a.json",
  "packages/a/.CLAUDE/settings.json",
  ".GitHub/Agents/a.md",
  ".mcp.json. ",
  ".mcp.json::$DATA",
  ".g\u200cit/config",
  ".cur\u017for",
])("%s is out of bounds", async (path) => {
  await expectHidden(project(), path);
});

test("instructions can be read but not changed, and neighbours are ordinary files", async () => {
  const { call, refused } = project({ "a/agents.md": "a", ".github/copilot-instructions.md": "a" });
  for (const path of ["a/agents.md", ".github/copilot-instructions.md"]) {
    expect(await call("read", { path })).toBe("a");
    expect((await refused("write", { path, content: "" })).message).toContain("instructions");
  }
  for (const path of [".gitignore", ".github/workflows/ci.yml", ".vscode/launch.json", ".npmrc"]) {
    expect(await call("write", { path, content: "" })).toContain(path);
  }
});

test("listings and searches pass over configuration", async () => {
  const tools = project({ "a/.mcp.json": "x", "a/b": "x", ".git/config": "x", "linked/c": "x" });
  tools.link(".codex", "linked");
  expect(await tools.call("ls", {})).toBe("a/");
  expect(await tools.call("find", { pattern: "**" })).toBe("a/b");
  expect(await tools.call("grep", { pattern: "x" })).toBe("a/b:1:x");
});

test.each([
  [".claude", "plain", "plain/settings.json"],
  ["deep/er/.claude", "../../plain", "PLAIN/settings.json"],
  [".mcp.json", "not-yet.json", "not-yet.json"],
  [".vscode", "plain", "plain/mcp.json"],
  [".claude/settings.json", "../plain/a", "plain/a"],
  [".agents/skills/a/SKILL.md", "../../../plain/a", "plain/a"],
  ["harmless", ".claude", "harmless/settings.json"],
])("when %s is a link to %s, %s is out of bounds", async (path, target, reached) => {
  const tools = project({ "plain/a": "a", free: "a" });
  tools.link(path, target);
  await expectHidden(tools, reached);
  expect(await tools.call("read", { path: "free" })).toBe("a");
});

test("the target of a linked instruction file is read-only, and the refusal names the link", async () => {
  const { link, call, refused } = project({ "rules.md": "a" });
  link("CLAUDE.md", "rules.md");
  expect(await call("read", { path: "rules.md" })).toBe("a");
  expect((await refused("write", { path: "rules.md", content: "" })).message).toContain(
    "CLAUDE.md",
  );
});

test("folders moved by a variable or a .git file are out of bounds", async () => {
  const root = scratchFolder();
  vi.stubEnv("PLUGSEAL_HOME", join(root, "state"));
  vi.stubEnv("CODEX_HOME", join(root, "codex"));
  const tools = project({ ".git": "gitdir: ./.bare\r\n" }, root);
  for (const path of ["state/config.toml", "codex/config.toml", ".bare/config"]) {
    await expectHidden(tools, path);
  }
});

test("at home, keys and start-up files are out of bounds", async () => {
  const tools = project({ "notes.txt": "a", ".ssh/id": "a", "dotfiles/zsh": "a" }, homedir());
  tools.link(".zshrc", "dotfiles/zsh");
  for (const path of [
    ".ssh/id",
    "~/.bashrc",
    ".config/fish/config.fish",
    ".plugseal/a",
    "dotfiles/zsh",
  ]) {
    await expectHidden(tools, path);
  }
  expect(await tools.call("find", { pattern: "*" })).toBe("notes.txt");
  await expectHidden(project({}, join(homedir(), "dotfiles")), "zsh");
});

test("a workspace inside an agent's folder is out of bounds, unless it is a worktree", async () => {
  await expectHidden(project({}, join(scratchFolder(), ".claude")), "settings.json");
  const worktree = project({ a: "a" }, join(homedir(), ".codex/worktrees/fix"));
  expect(await worktree.call("read", { path: "a" })).toBe("a");
  await expectHidden(worktree, ".codex/config.toml");
});
