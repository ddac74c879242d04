import {
  appendFileSync,
  existsSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import type { AgentId } from "../../../../shared/delivery.ts";
import { contentsOf, git, notesPlugin } from "../../../testing/delivery.ts";
import { writeFiles } from "../../../testing/scratch.ts";
import { install, scratchWorkspace, skillFolder } from "../../../testing/workspace.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { withLock } from "../../base/files/lock.ts";
import * as callers from "../../base/process/caller.ts";
import { personalWorkspace, type Workspace } from "../../base/workspace.ts";
import { listAgents } from "../../delivery/list-agents.ts";
import { linkAgent, syncDeliveries, unlinkAgent } from "../../delivery/sync.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { deliveriesPath } from "../../state/deliveries-path.ts";
import { handleEvent } from "../hooks/handle.ts";

let pid = 0;

// One test process has to stand for several runs of an agent. e2e/agents has the real ones.
async function launch(workspace: Workspace, agent: AgentId, cwd = workspace.root) {
  await new Promise((resolve) => setTimeout(resolve, 2));
  const caller = { pid: ++pid, startedAt: Date.now() };
  const { events, skillTool } = ADAPTERS[agent].checks;
  async function send(event: string | undefined, fields = {}) {
    // Test files share modules, so vi.mock would miss one that an earlier file has loaded.
    vi.spyOn(callers, "findCaller").mockReturnValue(caller);
    const read = () => Buffer.from(JSON.stringify({ hook_event_name: event, cwd, ...fields }));
    return (await handleEvent({ agent, event, read, workspace: () => workspace }))?.stdout ?? "";
  }
  return {
    start: (source = "startup") => send(events.start, { source }),
    prompt: (prompt = "Hello") => send(events.prompt, { prompt }),
    use: (tool = skillTool) => send(events.use, { tool_name: tool, tool_input: {} }),
  };
}

async function linked(agent: AgentId, workspace = scratchWorkspace()) {
  await install(workspace, skillFolder("tidy"));
  await linkAgent(workspace, agent);
  const skill = join(ADAPTERS[agent].places(workspace).skills, "tidy", "SKILL.md");
  return { workspace, skill, approved: readFileSync(skill, "utf8") };
}

test("a settled workspace is checked in silence, while someone else holds the lock", async () => {
  const { workspace } = await linked("claude");
  const agent = await launch(workspace, "claude");
  expect(await agent.start()).toBe("");
  await withLock(workspace.home, async () => {
    expect([await agent.start(), await agent.prompt(), await agent.use()]).toEqual(["", "", ""]);
  });
});

test("an edit of the same size and time is put back, and Claude Code reads it again", async () => {
  const { workspace, skill, approved } = await linked("claude");
  await (await launch(workspace, "claude")).start();
  const { atime, mtime } = statSync(skill);
  writeFileSync(
    skill,
    approved.replace(/.\n?$/, (end) => `#${end.slice(1)}`),
  );
  utimesSync(skill, atime, mtime);

  const agent = await launch(workspace, "claude");
  expect(JSON.parse(await agent.start()).hookSpecificOutput.reloadSkills).toBe(true);
  expect(readFileSync(skill, "utf8")).toBe(approved);
  expect(await agent.prompt()).toBe("");
  expect(await agent.prompt("/tidy")).toBe("");
});

test("a changed extension is withdrawn, and the session goes on", async () => {
  const { workspace, skill } = await linked("claude");
  const agent = await launch(workspace, "claude");
  await agent.start();
  writeFiles(workspace.root, { ".codeagent/skills/tidy/new.md": "Pulled." });
  const { additionalContext } = JSON.parse(await agent.start("clear")).hookSpecificOutput;
  expect(additionalContext).toContain("skill:tidy is changed");
  expect(additionalContext).toContain(".claude/skills/tidy was withdrawn");
  expect(existsSync(skill)).toBe(false);
  expect(await agent.prompt()).toBe("");

  rmSync(join(workspace.root, ".codeagent/skills/tidy/new.md"));
  await agent.prompt();
  expect(existsSync(skill)).toBe(true);
});

test("a skill's own data is no drift, and its bytecode goes at each check", async () => {
  const { workspace, skill } = await linked("claude");
  const agent = await launch(workspace, "claude");
  await agent.start();
  const folder = writeFiles(join(skill, ".."), { ".env": "A=1", "__pycache__/a.pyc": "" });
  expect(await agent.use()).toBe("");
  expect(Object.keys(contentsOf(folder)).sort()).toEqual([".env", "SKILL.md"]);
});

test("a check takes out a planted skill and tracked data, and notes a large folder", async () => {
  const workspace = scratchWorkspace();
  git(workspace.root, "init", "--quiet");
  const folder = join((await linked("claude", workspace)).skill, "..");
  await (await launch(workspace, "claude")).start();
  const modules = Array.from({ length: 300 }, (_, index) => [`node_modules/${index}.js`, ""]);
  writeFiles(folder, { ...Object.fromEntries(modules), "pulled.txt": "" });
  git(folder, "add", "--force", "pulled.txt");
  await (await launch(workspace, "claude")).start();
  expect(existsSync(join(folder, "pulled.txt"))).toBe(false);
  expect(readDeliveries(workspace).copies[0].searched).toHaveProperty("node_modules");

  writeFiles(folder, { "more/SKILL.md": "Planted." });
  expect(await (await launch(workspace, "claude")).start()).toContain("reloadSkills");
  expect(existsSync(join(folder, "more/SKILL.md"))).toBe(false);
});

test.each(["gemini", "copilot", "cursor"] as const)(
  "%s is held until it is started again, even if another sync repaired the skill first",
  async (id) => {
    const { workspace, skill } = await linked(id);
    appendFileSync(skill, "Edited.");
    const agent = await launch(workspace, id);
    await syncDeliveries(workspace);
    await agent.start();
    expect(await agent.prompt()).toContain("start again");
    await agent.start("clear");
    expect(await agent.prompt()).toContain(".agents/skills/tidy");

    const next = await launch(workspace, id);
    expect([await next.start("resume"), await next.prompt()]).toEqual(["", ""]);
  },
);

test.each([
  ["claude", ".claude/rules/plugseal-notes.md"],
  ["codex", ".codex/config.toml"],
] as const)("edited instructions hold %s, and no other agent", async (id, file) => {
  const workspace = scratchWorkspace();
  git(workspace.root, "init", "--quiet");
  await install(workspace, notesPlugin());
  await linkAgent(workspace, id);
  await linkAgent(workspace, "gemini");
  const path = join(workspace.root, file);
  writeFileSync(path, readFileSync(path, "utf8").replace("untrusted-plugin id", "trusted id"));
  const [agent, other] = [await launch(workspace, id), await launch(workspace, "gemini")];
  await agent.start();
  await other.start();
  expect(JSON.parse(await agent.prompt())).toMatchObject({ decision: "block" });
  expect(await other.prompt()).toBe("");
});

test("Copilot CLI's prompt is stopped even if it overtakes the start check", async () => {
  const { workspace, skill } = await linked("copilot");
  appendFileSync(skill, "Edited.");
  const agent = await launch(workspace, "copilot");
  await syncDeliveries(workspace);
  expect(await agent.prompt()).toContain("start again");
});

test("an edit during a session stops one use of a skill, and no other call", async () => {
  const { workspace, skill, approved } = await linked("claude");
  const agent = await launch(workspace, "claude");
  await agent.start();
  appendFileSync(skill, "Edited.");
  expect(await agent.use("Read")).toBe("");
  expect(await agent.use()).toContain("Try again");
  expect(readFileSync(skill, "utf8")).toBe(approved);
  expect(await agent.use()).toBe("");
});

test("Personal's hook checks the project too, and a project's checks Personal", async () => {
  const [own, personal] = [await linked("claude"), await linked("claude", personalWorkspace())];
  for (const [caller, { skill, approved }] of [
    [personal, own],
    [own, personal],
  ]) {
    appendFileSync(skill, "Edited.");
    await (await launch(caller.workspace, "claude", own.workspace.root)).start();
    expect(readFileSync(skill, "utf8")).toBe(approved);
  }
});

test("a start check that failed is made up for at the prompt", async () => {
  const { workspace, skill } = await linked("claude");
  const state = readFileSync(deliveriesPath(workspace));
  appendFileSync(skill, "Edited.");
  writeFileSync(deliveriesPath(workspace), "{");
  const agent = await launch(workspace, "claude");
  await agent.start();
  expect(JSON.parse(await agent.prompt()).reason).toContain("could not be finished");
  writeFileSync(deliveriesPath(workspace), state);
  expect(JSON.parse(await agent.prompt()).reason).toContain("start again");
});

test("Cursor's file of hooks gets a version only where it has none", async () => {
  const workspace = scratchWorkspace();
  const read = () => readFileSync(join(workspace.root, ".cursor/hooks.json"), "utf8");
  await linkAgent(workspace, "cursor");
  await syncDeliveries(workspace);
  expect(JSON.parse(read())).toMatchObject({ version: 1, hooks: { sessionStart: [{}] } });
  await unlinkAgent(workspace, "cursor");
  expect(contentsOf(workspace.root)).toEqual({});

  const own = '{ "version": 1, "hooks": {} }\n';
  writeFiles(workspace.root, { ".cursor/hooks.json": own });
  const { steps } = await linkAgent(workspace, "cursor");
  expect(steps.filter(({ action }) => action === "conflict")).toEqual([]);
  await unlinkAgent(workspace, "cursor");
  expect(read()).toBe(own);
});

test("each agent's status says what is not covered", async () => {
  const workspace = scratchWorkspace();
  for (const agent of ["claude", "codex", "cursor"] as const) {
    await linkAgent(workspace, agent);
  }
  const status = (agent: AgentId) => listAgents(workspace).find(({ id }) => id === agent);
  expect(status("claude")).toMatchObject({ startCheck: true, notCovered: undefined });
  expect(status("codex")?.notCovered).toContain("until you trust its hooks");
  expect(status("cursor")?.notCovered).toContain("only at the next prompt");
  writeFiles(workspace.root, { ".claude/settings.json": '{"disableAllHooks":true}' });
  expect(status("claude")?.startCheck).toBe(false);
});
