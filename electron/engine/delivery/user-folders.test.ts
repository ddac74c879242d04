import { cpSync, existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { contentsOf, git } from "../../testing/delivery.ts";
import { scratchFolder, writeFiles } from "../../testing/scratch.ts";
import { install, skillFolder } from "../../testing/workspace.ts";
import { openWorkspace, personalWorkspace } from "../base/workspace.ts";
import { linkAgent, syncDeliveries, unlinkAgent } from "./sync.ts";

const SKILL = "skills/tidy/SKILL.md";

async function linked() {
  const workspace = personalWorkspace();
  await install(workspace, skillFolder("tidy"));
  await linkAgent(workspace, "claude");
  const next = join(scratchFolder(), "profile");
  vi.stubEnv("CLAUDE_CONFIG_DIR", next);
  return { workspace, first: join(workspace.root, ".claude"), next };
}

function conflictsOf({ steps }) {
  return steps.filter(({ action }) => action === "conflict").map(({ path }) => path);
}

function filesIn(folder: string) {
  return Object.values(existsSync(folder) ? contentsOf(folder) : {}).filter(Boolean);
}

test("linking again follows the agent's variable, where a sync only tells of it", async () => {
  const { workspace, first, next } = await linked();
  mkdirSync(next);
  const { steps, notes } = await syncDeliveries(workspace);
  expect(steps).toEqual([]);
  expect(notes.join()).toMatch(/CLAUDE_CONFIG_DIR leads to .*plugseal link claude --global/);

  const plan = await linkAgent(workspace, "claude");

  expect([conflictsOf(plan), plan.notes]).toEqual([[], []]);
  expect(Object.keys(contentsOf(next))).toEqual(
    expect.arrayContaining([".claude.json", "settings.json", SKILL]),
  );
  expect(filesIn(first)).toEqual([]);
  expect(existsSync(`${first}.json`)).toBe(false);
});

test.each([
  ["moved", renameSync, syncDeliveries],
  ["copied", (from, to) => cpSync(from, to, { recursive: true }), (w) => linkAgent(w, "claude")],
])("what came along in a folder that was %s is still Plugseal's", async (_how, bring, follow) => {
  const { workspace, first, next } = await linked();
  const settings = readFileSync(join(first, "settings.json"), "utf8");
  bring(first, next);
  bring(`${first}.json`, join(next, ".claude.json"));

  expect(conflictsOf(await follow(workspace))).toEqual([]);

  expect(readFileSync(join(next, "settings.json"), "utf8")).toBe(settings);
  expect([existsSync(join(next, SKILL)), filesIn(first)]).toEqual([true, []]);
  expect((await syncDeliveries(workspace)).steps).toEqual([]);
  await unlinkAgent(workspace, "claude");
  expect(filesIn(next)).toEqual([]);
});

test("the user's own skill in the new folder is left alone", async () => {
  const { workspace, next } = await linked();
  writeFiles(next, { [SKILL]: "Mine." });

  expect(conflictsOf(await linkAgent(workspace, "claude"))).toHaveLength(1);
  expect(readFileSync(join(next, SKILL), "utf8")).toBe("Mine.");
});

test("a link without the variable, as from the app, keeps the folder", async () => {
  const { workspace } = await linked();
  await linkAgent(workspace, "claude");
  vi.stubEnv("CLAUDE_CONFIG_DIR", undefined);

  expect((await linkAgent(workspace, "claude")).steps).toEqual([]);
});

test("a project's and its worktree's entries in the user folder follow, and go", async () => {
  const root = writeFiles(scratchFolder(), { ".codex/config.toml": "", ".codex/hooks.json": "{}" });
  const branch = join(scratchFolder(), "fix");
  git(root, "init");
  git(root, "add", ".");
  git(root, "commit", "-m", "Start");
  git(root, "worktree", "add", branch);
  const [project, next] = [openWorkspace(root), scratchFolder()];
  await linkAgent(project, "codex");
  await syncDeliveries(openWorkspace(branch));
  const first = join(personalWorkspace().root, ".codex");
  expect(filesIn(first)).toHaveLength(2);

  vi.stubEnv("CODEX_HOME", next);
  await linkAgent(project, "codex");
  expect([filesIn(first), filesIn(next).length]).toEqual([[], 2]);
  await unlinkAgent(project, "codex");
  expect(filesIn(next)).toEqual([]);
});
