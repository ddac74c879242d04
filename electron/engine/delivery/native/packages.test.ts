import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test, vi } from "vitest";
import { hintText } from "../../../../shared/hint.ts";
import { trustInAgents } from "../../../testing/agent-trust.ts";
import { approveFlow, withFlow } from "../../../testing/composite.ts";
import { agentText, type DaloPlugin } from "../../../testing/dalo.ts";
import { contentsOf, git } from "../../../testing/delivery.ts";
import { hintWith } from "../../../testing/hints.ts";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { skillText } from "../../../testing/workspace.ts";
import { approveBoundary } from "../../api/decisions/approve.ts";
import { disableExtensions, revokeBoundary } from "../../api/disable.ts";
import { runChecks } from "../../api/doctor/table.ts";
import { reviewRequirements } from "../../api/requirements.ts";
import { decline, unselect } from "../../api/select.ts";
import type { Workspace } from "../../base/workspace.ts";
import { offeredPrompts, serverInstructions } from "../../runtime/gateway/prompts.ts";
import { listResources } from "../../runtime/gateway/resources.ts";
import { Served } from "../../runtime/served.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { readTrash } from "../../state/workspace/trash.ts";
import { listUnmanaged } from "../inventory/list.ts";
import { deliveryStatuses, planDelivery } from "../plan.ts";
import { planFor } from "../plan-for.ts";
import { Received } from "../received.ts";
import { linkAgent, syncDeliveries, unlinkAgent } from "../sync.ts";

const NAME = `dalo-company-flow-${createHash("sha256").update("company:flow").digest("hex").slice(0, 12)}`;
const CLAUDE = `.claude/skills/${NAME}`;
const CODEX = `.codex/plugins/dalo/${NAME}`;

const MEMBERS = {
  "skill:review": "required",
  "agent:checker": "optional",
  "instruction:style": "recommended",
};
const GUARDED: DaloPlugin = { members: MEMBERS, tools: [{}], hooks: [{}] };

const has = (workspace: Workspace, path: string) => existsSync(join(workspace.root, path));
const textAt = ({ root }: Workspace, path: string) => readFileSync(join(root, path), "utf8");
const jsonAt = (workspace: Workspace, path: string) => JSON.parse(textAt(workspace, path));

function filesIn({ root }: Workspace, folder: string) {
  const contents = contentsOf(join(root, folder));
  return Object.keys(contents)
    .filter((path) => contents[path] !== null)
    .sort();
}

async function delivered(plugin = GUARDED, files = {}, except: string[] = []) {
  const workspace = await withFlow(plugin, files);
  await linkAgent(workspace, "claude");
  await linkAgent(workspace, "codex");
  await approveFlow(workspace, except);
  return workspace;
}

/** With no part that an agent lacks, and nothing that waits for its trust. */
async function deliveredWhole(plugin = GUARDED) {
  const workspace = await delivered({ ...plugin, members: { "skill:review": "required" } });
  trustInAgents(workspace);
  return workspace;
}

async function enablePack(workspace: Workspace) {
  const [pack] = (await reviewRequirements(workspace, "flow")).plugins[0]?.instructions ?? [];
  await approveBoundary(workspace, "flow", { id: "instruction:style", hash: pack?.hash ?? "" });
}

async function inClaude(workspace: Workspace) {
  return (await deliveryStatuses(workspace)).find(({ agent }) => agent === "claude");
}

async function served(workspace: Workspace) {
  const all = await new Served(workspace).all();
  return {
    prompts: [...offeredPrompts(all).keys()],
    resources: (await listResources(new Served(workspace), new Received(workspace, undefined))).map(
      ({ name }) => name,
    ),
    isInstructed: serverInstructions(all).includes("Follow style."),
  };
}

test("each agent gets a package of its own, and the rest beside it", async () => {
  const workspace = await delivered();
  expect(filesIn(workspace, CLAUDE)).toEqual([
    ".claude-plugin/plugin.json",
    "agents/checker.md",
    "dalo-provenance.json",
    "skills/review/SKILL.md",
  ]);
  expect(filesIn(workspace, CODEX)).toEqual([
    ".codex-plugin/plugin.json",
    "dalo-provenance.json",
    "skills/review/SKILL.md",
  ]);
  expect(jsonAt(workspace, `${CODEX}/.codex-plugin/plugin.json`)).toEqual({
    name: NAME,
    version: expect.stringMatching(/^0\.0\.0\+dalo\.[0-9a-f]{12}$/),
    description: "About flow.",
    skills: "./skills/",
  });
  expect(textAt(workspace, `${CLAUDE}/skills/review/SKILL.md`)).toBe(skillText("review"));
  expect(textAt(workspace, ".agents/skills/flow-review/SKILL.md")).toBe(skillText("review"));
  expect(textAt(workspace, ".codex/agents/flow-checker.toml")).toContain("Check the work.");
  expect(has(workspace, ".claude/skills/flow-review")).toBe(false);
  expect((await planDelivery(workspace)).notes.join()).toContain("marketplace");

  expect(has(workspace, ".claude/rules")).toBe(false);
  await enablePack(workspace);
  expect(textAt(workspace, ".claude/rules/plugseal-flow.md")).toContain("Follow style.");
  expect(textAt(workspace, ".codex/config.toml")).toContain("Follow style.");
});

test("an omission is in the provenance, the state and the plan", async () => {
  const plugin = { ...GUARDED, top: { providers: { claude: { color: "red" } } } };
  const workspace = await delivered(plugin, {}, ["agent:checker"]);
  const provenance = jsonAt(workspace, `${CLAUDE}/dalo-provenance.json`);
  expect(provenance).toMatchObject({ portable_plugin: "company:flow", provider: "claude" });
  expect(provenance.components.map(({ id, outcome }: any) => `${id} ${outcome}`).sort()).toEqual([
    "agent:checker withheld",
    "hook:guard separate",
    "instruction:style withheld",
    "skill:review packaged",
    "tool:detector gateway",
  ]);
  const parts = ["The agent checker", "The instruction pack style", "[providers.claude]"];
  const recorded = readDeliveries(workspace).offers[0]?.omissions ?? [];
  const lists = [
    provenance.omissions,
    recorded.filter(({ agent }) => agent === "claude"),
    (await planDelivery(workspace)).omissions,
  ];
  for (const omissions of lists) {
    expect(omissions.map(({ part }: any) => part).sort()).toEqual(parts);
  }
  expect(has(workspace, `${CLAUDE}/agents`)).toBe(false);
});

test("the gateway serves a member only once it is approved", async () => {
  const workspace = await withFlow({ members: { ...MEMBERS, "skill:extra": "optional" } });
  await approveFlow(workspace, ["agent:checker", "skill:extra"]);
  expect(await served(workspace)).toEqual({
    prompts: [],
    resources: ["flow__review"],
    isInstructed: false,
  });
  await approveFlow(workspace);
  await enablePack(workspace);
  expect(await served(workspace)).toEqual({
    prompts: ["flow__checker"],
    resources: ["flow__review", "flow__extra", "flow instructions"],
    isInstructed: true,
  });
});

test.each([
  [["skill:review"], "the skill review"],
  [["hook:guard"], "the hook guard"],
  [["tool:detector", "hook:guard"], "the tool detector"],
])("without %s nothing is delivered or served", async (except, named) => {
  const workspace = await delivered(GUARDED, {}, except);
  expect(readDeliveries(workspace).copies).toEqual([]);
  expect(await served(workspace)).toEqual({ prompts: [], resources: [], isInstructed: false });
  expect(await inClaude(workspace)).toMatchObject({
    state: "blocked",
    reason: expect.stringContaining(named),
    package: { path: CLAUDE },
  });
});

test("a required skill's active content blocks the package until that is approved", async () => {
  const files = { "skills/review/SKILL.md": skillText("review", "It is !`date`") };
  const workspace = await delivered({ members: MEMBERS }, files, ["active-content"]);
  expect(hintText((await inClaude(workspace))?.hint)).toContain("active-content");
  expect(has(workspace, CLAUDE)).toBe(false);
});

test("an agent's text stays inert in the package", async () => {
  const text = `${agentText("checker")}Run !\`date\` on @secrets.txt\n`;
  const workspace = await delivered({ members: MEMBERS }, { "agents/checker/AGENT.md": text });
  expect(textAt(workspace, `${CLAUDE}/agents/checker.md`)).toContain("! `date` on \\@secrets.txt");
});

test("an agent goes only to its targets, and its fallback stands in elsewhere", async () => {
  const fallback = { kind: "inline", skill: "skill:review" };
  const members = [
    { ref: "skill:review", requirement: "required" },
    { ref: "agent:checker", requirement: "required", fallback },
  ];
  const files = { "agents/checker/AGENT.md": agentText("checker", "targets: [claude]\n") };
  const workspace = await delivered({ members: MEMBERS, plugin: { members } }, files);
  const { omissions } = await linkAgent(workspace, "gemini");
  expect(has(workspace, `${CLAUDE}/agents/checker.md`)).toBe(true);
  expect(has(workspace, ".codex/agents")).toBe(false);
  const standIns = omissions.filter(({ reason }) => reason.includes("skill review stands in"));
  expect(standIns.flatMap(({ agents }) => agents)).toEqual(["codex", "gemini"]);
});

test("hooks are registered, and a required one that Codex cannot run blocks it there", async () => {
  const hooks = [{ phase: "after", effect: "replace_output", failure_policy: "report" }];
  const workspace = await deliveredWhole({ ...GUARDED, hooks });
  expect(jsonAt(workspace, ".claude/settings.local.json").hooks).toHaveProperty("PostToolUse");
  const { packages } = await planDelivery(workspace);
  expect(packages.map(({ state }) => state)).toEqual(["delivered", "blocked"]);
  expect([has(workspace, CLAUDE), has(workspace, CODEX)]).toEqual([true, false]);
});

test("an edited package has drifted, and goes to the trash when it is repaired", async () => {
  const workspace = await deliveredWhole();
  writeFiles(workspace.root, { [`${CLAUDE}/hooks/hooks.json`]: "{}" });
  expect(await inClaude(workspace)).toMatchObject({
    state: "drifted",
    hint: hintWith("sync"),
  });
  const { packages } = await syncDeliveries(workspace);
  expect(packages.map(({ state }) => state)).toEqual(["delivered", "delivered"]);
  expect(has(workspace, `${CLAUDE}/hooks`)).toBe(false);
  expect(readTrash(workspace)).toHaveLength(1);

  writeFiles(workspace.root, { ".codeagent/plugins/flow/plugins/flow/README.md": "New." });
  const changed = await inClaude(workspace);
  expect(changed?.state).toBe("drifted");
  expect(hintText(changed?.hint)).toContain("enable plugin:flow");
});

test("someone else's folder in its place is a conflict, and stays", async () => {
  const workspace = await withFlow(GUARDED);
  await approveFlow(workspace);
  writeFiles(workspace.root, { [`${CLAUDE}/mine.txt`]: "Mine." });
  const { packages } = await linkAgent(workspace, "claude");
  expect(packages).toMatchObject([{ state: "conflicted" }]);
  expect(filesIn(workspace, CLAUDE)).toEqual(["mine.txt"]);
});

test.each<[string, string, (workspace: Workspace) => Promise<unknown>]>([
  ["revoked", "hook guard", (workspace) => revokeBoundary(workspace, "flow", "hook:guard")],
  ["revoked", "skill review", (workspace) => revokeBoundary(workspace, "flow", "skill:review")],
  ["disabled", "not enabled", (workspace) => disableExtensions(workspace, ["flow"])],
  ["disabled", "unselected", (workspace) => unselect(workspace, "flow")],
  ["blocked", "Not here", (each) => decline(each, "flow", { ruleId: "no", reason: "Not here" })],
])("it is withdrawn as %s, and says %s", async (state, why, change) => {
  const workspace = await delivered();
  await change(workspace);
  expect([has(workspace, CLAUDE), has(workspace, CODEX)]).toEqual([false, false]);
  const check = (await runChecks(workspace)).find(({ id }) => id === "package/plugin:flow/claude");
  expect(check?.message).toContain(`is ${state} in Claude Code`);
  expect(check?.message).toContain(why);
  expect(hintText(check?.hint)).toContain("plugseal ");
});

test.each([
  ["claude", ".claude/settings.json", '{"disableAllHooks":true}'],
  ["claude", "managed-settings.json", '{"allowManagedHooksOnly":true}'],
  ["codex", "requirements.toml", "allow_managed_hooks_only = true\n"],
  ["codex", "user/config.toml", "\ufeff[features]\r\nhooks = false\r\n"],
])("a package is withheld from %s while %s stops its required hook", async (agent, file, text) => {
  const outside = scratchFolder();
  vi.stubEnv("PLUGSEAL_AGENT_POLICY_DIR", outside);
  vi.stubEnv("CODEX_HOME", join(outside, "user"));
  const workspace = await deliveredWhole();
  const folder = file.startsWith(".claude") ? workspace.root : outside;
  const present = () => [has(workspace, CLAUDE), has(workspace, CODEX)];

  writeFiles(folder, { [file]: text });
  const held = (await deliveryStatuses(workspace)).filter(({ state }) => state !== "delivered");
  expect(held).toMatchObject([{ agent, state: "disabled" }]);
  expect(held[0]?.reason).toContain(basename(file));
  await syncDeliveries(workspace);
  expect(present()).toEqual([agent !== "claude", agent !== "codex"]);

  rmSync(join(folder, file));
  await syncDeliveries(workspace);
  expect(present()).toEqual([true, true]);
});

test("a package whose hook is optional stays when hooks are off, and says so", async () => {
  const hooks = [{ requirement: "optional", fallback: "omit" }];
  const workspace = await delivered({ ...GUARDED, hooks });
  writeFiles(workspace.root, { ".claude/settings.json": '{"disableAllHooks":true}' });
  await syncDeliveries(workspace);
  expect(await inClaude(workspace)).toMatchObject({ state: "disabled" });
  expect(has(workspace, CLAUDE)).toBe(true);
});

test.each([
  ["tools:\n  allow: [use-mcp]\n", "tools: []", true],
  ["tools:\n  allow: []\n", "tools: []", true],
  ["", undefined, false],
])("an agent with %j gets no more tools than it asks for", async (more, line, isStated) => {
  const files = { "agents/checker/AGENT.md": agentText("checker", more) };
  const workspace = await delivered({ members: MEMBERS }, files);
  expect(/^tools:.*/m.exec(textAt(workspace, `${CLAUDE}/agents/checker.md`))?.[0]).toBe(line);
  const inCodex = textAt(workspace, ".codex/agents/flow-checker.toml");
  expect(inCodex.includes("Use no tools.")).toBe(isStated);
});

test("packages stay out of commits and of the inventory, and unlinking leaves nothing", async () => {
  const workspace = await withFlow(GUARDED);
  git(workspace.root, "init");
  const before = git(workspace.root, "status", "--porcelain");
  await approveFlow(workspace);
  await linkAgent(workspace, "claude");
  await linkAgent(workspace, "codex");
  expect(git(workspace.root, "status", "--porcelain")).toBe(before);
  expect(JSON.stringify(await listUnmanaged(workspace))).not.toContain(NAME);
  await unlinkAgent(workspace, "claude");
  await unlinkAgent(workspace, "codex");
  expect([has(workspace, ".claude"), has(workspace, ".codex")]).toEqual([false, false]);
});

test("the plan for one agent leaves the others out, and writes nothing", async () => {
  const workspace = await withFlow(GUARDED);
  await approveFlow(workspace);
  await linkAgent(workspace, "claude");
  const plan = await planFor(workspace, "codex");
  expect(plan.packages).toMatchObject([{ state: "pending", package: { path: CODEX } }]);
  expect(plan.steps.every(({ agents }) => agents.includes("codex"))).toBe(true);
  expect(plan.notes.join()).not.toContain("Claude");
  expect([plan.unchanged, has(workspace, ".codex")]).toEqual([0, false]);
  expect(readFileSync(join(workspace.root, ".claude/settings.local.json"), "utf8")).toContain(
    "--who-asks",
  );
  expect(await planFor(workspace, "claude")).toMatchObject({ steps: [], unchanged: 6 });
});

test("a package keeps a member's own data, and loses a declaration that appears in it", async () => {
  const workspace = await delivered();
  for (const folder of [CLAUDE, CODEX]) {
    writeFiles(join(workspace.root, folder), {
      "skills/review/.env": "A=1",
      "hooks/hooks.json": "{}",
    });
  }
  await syncDeliveries(workspace);
  for (const [agent, folder] of [
    ["claude", CLAUDE],
    ["codex", CODEX],
  ] as const) {
    expect(has(workspace, `${folder}/hooks`)).toBe(false);
    await unlinkAgent(workspace, agent);
    expect(has(workspace, folder)).toBe(false);
    await linkAgent(workspace, agent);
    expect(textAt(workspace, `${folder}/skills/review/.env`)).toBe("A=1");
  }
});
