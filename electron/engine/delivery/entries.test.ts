import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { expect, test, vi } from "vitest";
import { AGENT_IDS } from "../../../shared/delivery.ts";
import { contentsOf, notesPlugin, stepsOf } from "../../testing/delivery.ts";
import { packageFolder, scratchFolder, writeFiles } from "../../testing/scratch.ts";
import { install, open, scratchWorkspace } from "../../testing/workspace.ts";
import { approveBoundary } from "../api/decisions/approve.ts";
import { disableExtensions } from "../api/disable.ts";
import { withLock } from "../base/files/lock.ts";
import { personalWorkspace } from "../base/workspace.ts";
import { examine } from "../review/examine.ts";
import { readTrash } from "../state/workspace/trash.ts";
import { applyWork } from "./apply.ts";
import { launcherPath } from "./launcher.ts";
import { describeWork, prepareWork } from "./plan.ts";
import { linkAgent, syncDeliveries, unlinkAgent } from "./sync.ts";

const SERVERS = '\ufeff{\r\n\t// Mine\r\n\t"mcpServers": { "db": {"command": "db"} },\r\n}';
const CONFIGS = {
  ".mcp.json": SERVERS,
  ".claude.json": SERVERS,
  ".claude/settings.json": "{}\n",
  ".claude/settings.local.json": '{"hooks":{"PreToolUse":[{"hooks":[]}]}}',
  ".codex/config.toml":
    '\n# Mine\nmodel = "x"\n\n[unknown]\na = 1 # kept\n\n[mcp_servers.db]\ncommand = "db"',
  ".codex/AGENTS.md": "# Mine\r\n",
  ".gemini/settings.json": "",
  ".cursor/mcp.json": '{ "mcpServers": {} }',
  "opencode.jsonc": '{ /* Mine */ "theme": "x" }\n',
};

const textAt = (...path: string[]) => readFileSync(join(...path), "utf8");

test.each([
  ["a project with configs", scratchWorkspace, CONFIGS],
  ["an empty project", scratchWorkspace, {}],
  ["Personal with configs", personalWorkspace, CONFIGS],
  ["an empty Personal", personalWorkspace, {}],
])("link then unlink leaves %s byte for byte", async (_name, workspaceOf, files) => {
  const workspace = workspaceOf();
  const before = contentsOf(writeFiles(workspace.root, files));
  await install(workspace, notesPlugin());
  for (const order of [AGENT_IDS, AGENT_IDS.toReversed()]) {
    for (const agent of AGENT_IDS) {
      expect(stepsOf(await linkAgent(workspace, agent)).join()).not.toContain("conflict");
    }
    expect((await syncDeliveries(workspace)).steps).toEqual([]);
    for (const agent of order) {
      await unlinkAgent(workspace, agent);
    }
    expect(contentsOf(workspace.root)).toEqual(before);
  }
});

test("Claude Code and Copilot share the one gateway entry", async () => {
  const workspace = scratchWorkspace();
  await linkAgent(workspace, "claude");
  await linkAgent(workspace, "copilot");
  await unlinkAgent(workspace, "claude");
  const command = launcherPath(workspace.home);
  expect(JSON.parse(textAt(workspace.root, ".mcp.json"))).toEqual({
    mcpServers: { plugseal: { type: "stdio", command, args: ["serve", "-C", workspace.root] } },
  });
  expect(existsSync(command)).toBe(true);
});

test.each(['{"mcpServers":{"plugseal":{"command":"mine"}}}', "{ broken"])(
  "%s is a conflict that stops nothing else",
  async (text) => {
    const workspace = scratchWorkspace();
    writeFiles(workspace.root, { ".mcp.json": text });
    expect([...new Set(stepsOf(await linkAgent(workspace, "claude")))]).toEqual([
      "conflict .mcp.json",
      "write .claude/settings.local.json",
    ]);
    await unlinkAgent(workspace, "claude");
    expect(contentsOf(workspace.root)).toEqual({ ".mcp.json": text });
  },
);

test("a config that is edited between plan and write loses nothing", async () => {
  const workspace = scratchWorkspace();
  const work = await prepareWork(workspace, { link: ["copilot"] });
  writeFiles(workspace.root, { ".mcp.json": SERVERS });
  await withLock(workspace.home, (lock) => applyWork(workspace, work, lock));
  expect([...new Set(stepsOf(describeWork(work)))]).toEqual([
    "conflict .mcp.json",
    "write .github/hooks/plugseal.json",
  ]);
  expect(stepsOf(await syncDeliveries(workspace))).toEqual(["write .mcp.json"]);
  await unlinkAgent(workspace, "copilot");
  expect(textAt(workspace.root, ".mcp.json")).toBe(SERVERS);
});

test("an edited entry is repaired, and the file as it was is in the trash", async () => {
  const workspace = scratchWorkspace();
  await linkAgent(workspace, "copilot");
  const written = textAt(workspace.root, ".mcp.json");
  const edited = written.replace('"serve"', '"other"');
  writeFiles(workspace.root, { ".mcp.json": edited });
  expect((await syncDeliveries(workspace)).steps).toMatchObject([
    { action: "repair", edited: true },
  ]);
  expect(textAt(workspace.root, ".mcp.json")).toBe(written);
  expect(readTrash(workspace).map(({ files }) => textAt(files, ".mcp.json"))).toEqual([edited]);
});

test("Codex gets instructions at the top level, unless they would hide the user's", async () => {
  const workspace = scratchWorkspace();
  const setting = () => parse(textAt(workspace.root, ".codex/config.toml")).developer_instructions;
  await linkAgent(workspace, "codex");
  await install(workspace, notesPlugin());
  expect(setting()).toContain("Prefer short entries.");

  writeFiles(personalWorkspace().root, { ".codex/config.toml": 'developer_instructions = "Mine"' });
  const { omissions, notes } = await syncDeliveries(workspace);
  expect(setting()).toBeUndefined();
  expect(omissions.map(({ part }) => part)).toContain("The text of its instructions");
  expect(notes.join()).toContain("its own trust step");
});

test("a link remembers the folder that the agent's variable named", async () => {
  const workspace = personalWorkspace();
  const moved = scratchFolder();
  vi.stubEnv("CODEX_HOME", moved);
  await linkAgent(workspace, "codex");
  vi.stubEnv("CODEX_HOME", undefined);
  expect((await syncDeliveries(workspace)).steps).toEqual([]);
  expect(Object.keys(contentsOf(moved))).toEqual(["config.toml", "hooks.json"]);
});

test("a hook approved in Personal is registered in linked projects", async () => {
  const [project, personal] = [scratchWorkspace(), personalWorkspace()];
  const events = () => Object.keys(JSON.parse(textAt(project.root, ".codex/hooks.json")).hooks);
  const source = packageFolder("guard", {
    ".claude-plugin/plugin.json": '{"name":"guard"}',
    "hooks/hooks.json": '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}',
  });
  await linkAgent(project, "codex");
  await install(personal, source);
  await approveBoundary(personal, "guard", examine(await open(source)).boundaries[0]!);
  expect(events()).toEqual(["SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"]);
  await disableExtensions(personal, ["guard"]);
  expect(events()).toEqual(["SessionStart", "UserPromptSubmit", "PreToolUse"]);
});
