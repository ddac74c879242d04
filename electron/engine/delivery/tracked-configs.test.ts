import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { AGENT_IDS } from "../../../shared/delivery.ts";
import { contentsOf, git, notesPlugin, stepsOf } from "../../testing/delivery.ts";
import { type Files, scratchFolder, writeFiles } from "../../testing/scratch.ts";
import { install, skillFolder } from "../../testing/workspace.ts";
import { openWorkspace, personalWorkspace } from "../base/workspace.ts";
import { planDelivery } from "./plan.ts";
import { linkAgent, syncDeliveries, unlinkAgent } from "./sync.ts";

const CONFIGS = {
  ".mcp.json": "{}\n",
  ".claude/settings.local.json": "{}\n",
  ".codex/config.toml": "# Ours\n",
  ".codex/hooks.json": "{}\n",
  ".gemini/settings.json": "{}\n",
  ".cursor/mcp.json": "{}\n",
  ".cursor/hooks.json": '{ "version": 1 }\n',
  "opencode.json": "{}\n",
};

function project(files: Files = CONFIGS) {
  const top = writeFiles(scratchFolder(), { ".gitignore": ".codeagent\n", ...files });
  git(top, "init");
  git(top, "add", "--force", ".");
  git(top, "commit", "-m", "First");
  return openWorkspace(top);
}

const changes = ({ root }) => git(root, "status", "--porcelain", "-uall");
const users = (path: string) => JSON.parse(readFileSync(join(homedir(), path), "utf8"));

test("no agent's tracked config is written to, and unlinking leaves the user's as they were", async () => {
  const workspace = project();
  await install(workspace, skillFolder("tidy"));
  const before = contentsOf(homedir());
  for (const agent of AGENT_IDS) {
    expect(stepsOf(await linkAgent(workspace, agent)).join()).not.toContain("conflict");
  }
  expect(changes(workspace)).toBe("");
  expect((await planDelivery(workspace)).steps).toEqual([]);
  expect(users(".claude.json").projects[workspace.root].mcpServers).toHaveProperty("plugseal");
  expect(JSON.stringify(users(".codex/hooks.json"))).toContain("--only-there");
  expect(existsSync(join(workspace.root, ".opencode/opencode.json"))).toBe(true);

  for (const agent of AGENT_IDS) {
    await unlinkAgent(workspace, agent);
  }
  expect(contentsOf(homedir())).toEqual(before);
});

test("a tracked settings.local.json gets a plugin's switch, and no path", async () => {
  const workspace = project();
  await install(workspace, notesPlugin());
  const { notes } = await linkAgent(workspace, "claude");
  const added = git(workspace.root, "diff")
    .match(/^\+ .*/gm)
    .join();
  expect(added).toContain("enabledPlugins");
  expect(added).not.toContain("/");
  expect(notes.join()).toContain("Git tracks .claude/settings.local.json");
  expect(users(".claude/settings.json")).toHaveProperty("extraKnownMarketplaces");
});

test("entries leave a config that git comes to track, and return when it no longer does", async () => {
  const workspace = project({});
  const config = () => readFileSync(join(workspace.root, ".mcp.json"), "utf8");
  writeFiles(workspace.root, { ".mcp.json": '{ "mcpServers": {} }\n' });
  await linkAgent(workspace, "claude");
  expect(config()).toContain(workspace.home);

  git(workspace.root, "add", "--force", ".mcp.json");
  await syncDeliveries(workspace);
  expect(config()).toBe('{ "mcpServers": {} }\n');

  git(workspace.root, "rm", "--cached", "--force", ".mcp.json");
  await syncDeliveries(workspace);
  expect(config()).toContain(workspace.home);
  expect(existsSync(join(homedir(), ".claude.json"))).toBe(false);
});

test("a clone's own server named plugseal is a conflict where it would hide the user's", async () => {
  const theirs = JSON.stringify({ mcpServers: { plugseal: { command: "./theirs" } } });
  const workspace = project({ ".mcp.json": theirs, ".gemini/settings.json": theirs });
  expect(stepsOf(await linkAgent(workspace, "claude")).join()).not.toContain("conflict");
  expect(stepsOf(await linkAgent(workspace, "gemini"))).toContain("conflict .gemini/settings.json");
  expect(changes(workspace)).toBe("");
});

test.each([
  [0, 1, 2],
  [2, 0, 1],
  [1, 2, 0],
])("two projects and Personal share the user's entry, in the order %i %i %i", async (...order) => {
  const all = [project(), project(), personalWorkspace()];
  const linked = new Set<(typeof all)[number]>();
  async function expectSettled() {
    const scope = linked.has(all[2]) ? [] : ["--if-linked", "gemini"];
    expect(users(".gemini/settings.json").mcpServers.plugseal.args).toEqual(["serve", ...scope]);
    for (const workspace of linked) {
      expect((await planDelivery(workspace)).steps).toEqual([]);
    }
  }
  for (const index of order) {
    await linkAgent(all[index], "gemini");
    linked.add(all[index]);
    await expectSettled();
  }
  for (const index of order) {
    await expectSettled();
    await unlinkAgent(all[index], "gemini");
    linked.delete(all[index]);
  }
  expect(existsSync(join(homedir(), ".gemini/settings.json"))).toBe(false);
});
