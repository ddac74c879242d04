import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { git, notesPlugin, stepsOf } from "../../testing/delivery.ts";
import { type Files, scratchFolder, writeFiles } from "../../testing/scratch.ts";
import { install, skillFolder } from "../../testing/workspace.ts";
import { openWorkspace } from "../base/workspace.ts";
import { linkAgent, unlinkAgent } from "./sync.ts";

function repository(files: Files = {}) {
  const top = writeFiles(scratchFolder(), { ".gitignore": ".codeagent\n", ...files });
  git(top, "init");
  git(top, "add", ".");
  git(top, "commit", "-m", "First");
  return top;
}

const changes = (folder: string) => git(folder, "status", "--porcelain", "-uall");

test("deliveries stay out of commits, in a worktree and below an oddly named folder", async () => {
  const top = repository();
  const worktree = join(scratchFolder(), "tree");
  git(top, "worktree", "add", worktree);
  const exclude = () => readFileSync(join(top, ".git/info/exclude"), "utf8");
  const before = exclude();
  const nested = writeFiles(join(top, "#app [v2] !"), {});
  const workspaces = [nested, worktree].map(openWorkspace);
  for (const workspace of workspaces) {
    await install(workspace, notesPlugin());
    await linkAgent(workspace, "claude");
    await linkAgent(workspace, "codex");
  }
  expect(changes(top) + changes(worktree)).toBe("");
  writeFiles(worktree, { ".claude/skills/mine/SKILL.md": "" });
  expect(changes(worktree)).toBe("?? .claude/skills/mine/SKILL.md\n");

  for (const workspace of workspaces) {
    expect(changes(worktree)).toBe("?? .claude/skills/mine/SKILL.md\n");
    await unlinkAgent(workspace, "claude");
    await unlinkAgent(workspace, "codex");
  }
  expect(exclude()).toBe(before);
});

test("a tracked destination gets no package text, and the plan says so", async () => {
  const top = repository({ ".codex/config.toml": "", ".agents/skills/tidy/SKILL.md": "" });
  rmSync(join(top, ".agents"), { recursive: true });
  const workspace = openWorkspace(top);
  await install(workspace, skillFolder("tidy"));
  await install(workspace, notesPlugin());
  const plan = await linkAgent(workspace, "codex");
  expect(stepsOf(plan)).toContain("conflict .agents/skills/tidy");
  expect(plan.omissions.map(({ part }) => part)).toContain("The text of its instructions");
  expect(changes(top)).toBe(" D .agents/skills/tidy/SKILL.md\n");
});

test("a skill that git put in a delivery's place is the repository's", async () => {
  const workspace = openWorkspace(repository());
  await install(workspace, skillFolder("tidy"));
  await linkAgent(workspace, "cursor");
  writeFiles(workspace.root, { ".agents/skills/tidy/SKILL.md": "The team's." });
  git(workspace.root, "add", "--force", ".agents");
  await unlinkAgent(workspace, "cursor");
  expect(changes(workspace.root)).toBe("A  .agents/skills/tidy/SKILL.md\n");
});

test.skipIf(process.platform === "win32")("a program in git's config is not started", async () => {
  const top = repository();
  const monitor = join(
    writeFiles(scratchFolder(), { monitor: '#!/bin/sh\n: >"$0.ran"\n' }),
    "monitor",
  );
  chmodSync(monitor, 0o755);
  git(top, "config", "core.fsmonitor", monitor);
  await linkAgent(openWorkspace(top), "claude");
  expect(existsSync(`${monitor}.ran`)).toBe(false);
  git(top, "ls-files");
  expect(existsSync(`${monitor}.ran`)).toBe(true);
});

test("without git, deliveries are still excluded and the plan warns", async () => {
  const top = repository();
  const { PATH } = process.env;
  vi.stubEnv("PATH", scratchFolder());
  const { notes } = await linkAgent(openWorkspace(top), "claude");
  vi.stubEnv("PATH", PATH);
  expect(notes.join()).toContain("could not be asked");
  expect(changes(top)).toBe("");
});

test.each([
  [".gitignore", ".codeagent\n.claude/*\n!.claude/skills/\n!.claude/skills/**\n", /\.gitignore:4/],
  [".git/info/exclude", Buffer.from("# caf\u00e9\n", "latin1"), /exclude file/],
])("a copy that %s would let into a commit is a conflict", async (file, content, reason) => {
  const workspace = openWorkspace(writeFiles(repository(), { [file]: content }));
  await install(workspace, skillFolder("tidy"));
  const { steps } = await linkAgent(workspace, "claude");
  expect(steps.find(({ kind }) => kind === "skill")).toMatchObject({
    action: "conflict",
    reason: expect.stringMatching(reason),
  });
  expect(existsSync(join(workspace.root, ".claude/skills/tidy"))).toBe(false);
});
