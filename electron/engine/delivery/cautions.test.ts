import { appendFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../../testing/scratch.ts";
import { scratchWorkspace } from "../../testing/workspace.ts";
import { runChecks } from "../api/doctor/table.ts";
import type { Workspace } from "../base/workspace.ts";
import { planDelivery } from "./plan.ts";
import { linkAgent } from "./sync.ts";

async function cautions(workspace: Workspace) {
  return (await runChecks(workspace)).filter(({ id }) => id.startsWith("caution/"));
}

test("a setting that turns every guard off is called out", async () => {
  const workspace = scratchWorkspace();
  await linkAgent(workspace, "claude");
  expect(await cautions(workspace)).toEqual([]);
  writeFiles(workspace.root, { ".claude/settings.json": '{"disableAllHooks": true}' });
  expect(await cautions(workspace)).toMatchObject([{ id: "caution/.claude/settings.json" }]);
  expect((await planDelivery(workspace)).notes.join()).toContain("disableAllHooks");
});

test("a setting file that is nested too deeply is passed over", async () => {
  const workspace = scratchWorkspace();
  await linkAgent(workspace, "claude");
  writeFiles(homedir(), { ".claude/settings.json": "[".repeat(200_000) });
  onTestFinished(() => rmSync(join(homedir(), ".claude/settings.json")));
  expect((await planDelivery(workspace)).notes.join()).not.toContain("settings.json");
});

test("a project's Codex switch wins over the user's, and a broken file is passed over", async () => {
  const workspace = scratchWorkspace();
  await linkAgent(workspace, "codex");
  writeFiles(homedir(), {
    ".codex/config.toml": "features.codex_hooks = false\n",
    "managed/requirements.toml": "[broken",
  });
  expect(await cautions(workspace)).toHaveLength(1);
  appendFileSync(join(workspace.root, ".codex/config.toml"), "[features]\nhooks = true\n");
  expect(await cautions(workspace)).toEqual([]);
});
