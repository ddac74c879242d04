import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { stringify } from "smol-toml";
import { expect, test } from "vitest";
import type { AgentId } from "../../../shared/delivery.ts";
import { hintText } from "../../../shared/hint.ts";
import { codexTrustOf, trustInAgents } from "../../testing/agent-trust.ts";
import { git } from "../../testing/delivery.ts";
import { hintWith } from "../../testing/hints.ts";
import { packageFolder, scratchFolder, writeFiles } from "../../testing/scratch.ts";
import {
  install,
  open,
  scratchWorkspace,
  skillFolder,
  skillText,
} from "../../testing/workspace.ts";
import { approveBoundary } from "../api/decisions/approve.ts";
import { runChecks } from "../api/doctor/table.ts";
import { openWorkspace, personalWorkspace, type Workspace } from "../base/workspace.ts";
import { examine } from "../review/examine.ts";
import { deliveriesPath } from "../state/deliveries-path.ts";
import { incompleteNow, incompleteStates } from "./incomplete.ts";
import { listAgents } from "./list-agents.ts";
import { deliveryStatuses, planDelivery } from "./plan.ts";
import { linkAgent } from "./sync.ts";
import { marketplaceFolder, pluginKey } from "./whole/names.ts";

const json = JSON.stringify;
const SKILL = { "skills/tidy/SKILL.md": skillText("tidy") };
const HOOK = {
  "hooks/hooks.json": json({
    hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] },
  }),
};
const DB = { command: "node", args: ["db.js"] };
const SERVER = { ".mcp.json": json({ mcpServers: { db: DB } }), "db.js": "" };
const MANAGED = "managed/managed-settings.json";

async function linked(agent: AgentId, options: object = {}) {
  const {
    files = { ...SKILL, ...HOOK, ...SERVER },
    approves = true,
    trusts = true,
    workspace = scratchWorkspace(),
  } = options;
  const manifest = { ".claude-plugin/plugin.json": json({ name: "kit" }) };
  const installed = await install(workspace, packageFolder("kit", { ...manifest, ...files }));
  for (const { id, hash } of (approves && installed.boundaries) || []) {
    await approveBoundary(workspace, "kit", { id, hash });
  }
  await install(workspace, skillFolder("lone"));
  await linkAgent(workspace, agent);
  if (trusts) {
    trustInAgents(workspace);
  }
  return workspace;
}

async function statusOf(workspace: Workspace, extension = "plugin:kit") {
  return (await deliveryStatuses(workspace)).find((each) => each.extension === extension);
}

/** Such as `partial: forbidden hook, forbidden mcp`, for the plugin and then for the skill. */
async function outline(workspace: Workspace) {
  const statuses = await deliveryStatuses(workspace);
  return ["plugin:kit", "skill:lone"].map((extension) => {
    const { state, parts = [] } = statuses.find((each) => each.extension === extension);
    const names = parts.map(({ cause, part }) => `${cause} ${part.split(" ")[1]}`).sort();
    return [state, ...names].join(", ");
  });
}

const all = (state: string, cause: string) =>
  `${state}, ${cause} hook, ${cause} server, ${cause} skill`;

test("a plugin whose parts all load is delivered, whatever else it holds", async () => {
  const hooks = [{ hooks: [{ type: "command", command: "true" }] }];
  const workspace = await linked("claude", {
    files: {
      ...SKILL,
      ...SERVER,
      ".mcp.json": json({ mcpServers: { db: { ...DB, note: "Local." } } }),
      "README.md": "About it.",
      ".claude-plugin/plugin.json": json({ name: "kit", category: "tools" }),
      "hooks/hooks.json": json({ description: "Hooks.", hooks: { Stop: hooks } }),
    },
  });
  expect(await statusOf(workspace)).toEqual({
    extension: "plugin:kit",
    agent: "claude",
    state: "delivered",
  });
  expect(await incompleteStates(workspace)).toEqual({});
  expect(listAgents(workspace)[0].notes).toEqual([]);
  // Another project may get no server, or get it in a config that Claude Code does not ask about.
  expect(listAgents(scratchWorkspace())[0].notes.join()).toMatch(/plugins and hooks .* trust/);
});

test("each unapproved part is named, with the command that approves it", async () => {
  const workspace = await linked("claude", { files: { ...SKILL, ...HOOK }, approves: false });
  const status = await statusOf(workspace);
  expect(status).toMatchObject({ state: "partial", hint: hintWith("approve") });
  expect(status.parts).toMatchObject([
    {
      part: expect.stringContaining("The hook "),
      cause: "unapproved",
      reason: "It is not approved.",
    },
  ]);
  expect(hintText(status.parts[0].hint)).toContain("plugseal approve plugin:kit hook:");
  expect((await planDelivery(workspace)).incomplete).toEqual([status]);
  expect(await incompleteNow(workspace, { kind: "plugin", id: "kit" })).toEqual([status]);
  expect(await incompleteStates(workspace)).toEqual({ "plugin:kit": "partial" });
});

test.each<[AgentId, boolean, string]>([
  ["claude", false, "unapproved"],
  ["opencode", true, "unsupported"],
])("a plugin of which %s gets nothing is blocked", async (agent, approves, cause) => {
  const workspace = await linked(agent, { files: HOOK, approves });
  expect(await outline(workspace)).toEqual([`blocked, ${cause} hook`, "delivered"]);
  expect(await incompleteStates(workspace)).toEqual({ "plugin:kit": "blocked" });
});

test.each<AgentId>(["claude", "codex", "opencode"])(
  "%s names a part that was not read",
  async (agent) => {
    const workspace = await linked(agent, { files: { ...SKILL, ".app.json": "{}" } });
    expect(await statusOf(workspace)).toMatchObject({
      state: "partial",
      parts: [{ part: "Apps", cause: "unsupported", hint: hintWith("show") }],
    });
  },
);

test("Claude Code's settings each hold back what they cover", async () => {
  const workspace = await linked("claude");
  const folder = { source: "directory", path: marketplaceFolder(workspace) };
  const forced = { enabledPlugins: { [pluginKey(workspace, "kit")]: true } };
  const off = { enabledPlugins: { [pluginKey(workspace, "kit")]: false } };
  const [whole, hook, server] = [
    all("blocked", "forbidden"),
    "partial, forbidden hook",
    "partial, forbidden server",
  ];
  const [yes, no] = ["delivered", "blocked, forbidden skill"];
  const cases = [
    [MANAGED, { strictPluginOnlyCustomization: true }, yes, no],
    [MANAGED, { strictPluginOnlyCustomization: ["hooks", "mcp"] }, yes, yes],
    ["managed/managed-settings.d/1.json", { strictPluginOnlyCustomization: ["skills"] }, yes, no],
    [MANAGED, { strictKnownMarketplaces: [] }, whole, yes],
    [MANAGED, { strictKnownMarketplaces: [folder] }, yes, yes],
    [MANAGED, { blockedMarketplaces: [{ source: "pathPattern", pathPattern: "." }] }, whole, yes],
    [MANAGED, { blockedMarketplaces: [{ source: "pathPattern", pathPattern: "(" }, 7] }, yes, yes],
    [MANAGED, { allowManagedHooksOnly: true }, hook, yes],
    [MANAGED, { allowManagedHooksOnly: true, ...forced }, yes, yes],
    [MANAGED, { deniedMcpServers: [{ serverName: "plugin:kit:db" }] }, server, yes],
    [MANAGED, { deniedMcpServers: [{ serverName: "db" }] }, yes, yes],
    [MANAGED, { allowedMcpServers: [] }, server, yes],
    [MANAGED, off, whole, yes],
    ["managed/managed-mcp.json", {}, server, yes],
    [".claude/settings.json", { disableAllHooks: true }, hook, yes],
    [".claude/settings.json", { ...off, skillOverrides: { lone: "off" } }, yes, no],
    [".claude/settings.json", { strictKnownMarketplaces: [] }, yes, yes],
  ];
  for (const [file, settings, ...expected] of cases) {
    writeFiles(homedir(), { [file]: json(settings) });
    expect(await outline(workspace), json(settings)).toEqual(expected);
    rmSync(join(homedir(), file));
  }

  writeFiles(homedir(), { [MANAGED]: json({ strictKnownMarketplaces: [] }) });
  expect((await statusOf(workspace)).hint).toContain(json(folder));
  const check = (await runChecks(workspace)).find(({ id }) => id.startsWith("forbidden/claude"));
  expect(check).toMatchObject({
    status: "warning",
    message: expect.stringContaining("plugin:kit"),
  });
});

test("Codex's switches and its trust in each hook hold back what they cover", async () => {
  const workspace = await linked("codex");
  const trusted = codexTrustOf(workspace);
  const stop = Object.keys(trusted.hooks.state).find((key) => key.includes(":stop:"));
  const withStop = (state: object) => ({
    hooks: { state: { ...trusted.hooks.state, [stop]: state } },
  });
  const skill = (entry: object) => ({ skills: { config: [{ ...entry, enabled: false }] } });
  const path = join(workspace.root, ".agents/skills/lone/SKILL.md");
  const cases = [
    [{}, "delivered", "delivered"],
    [{ hooks: {} }, "partial, untrusted hook", "delivered"],
    [withStop({ trusted_hash: "sha256:0" }), "partial, untrusted hook", "delivered"],
    [
      withStop({ ...trusted.hooks.state[stop], enabled: false }),
      "partial, forbidden hook",
      "delivered",
    ],
    [{ features: { hooks: false } }, "partial, forbidden hook", "delivered"],
    [{ mcp_servers: { plugseal: { enabled: false } } }, "delivered", "delivered"],
    [skill({ name: "kit:tidy" }), "partial, forbidden skill", "delivered"],
    [skill({ path }), "delivered", "blocked, forbidden skill"],
  ];
  for (const [config, ...expected] of cases) {
    writeFiles(homedir(), { ".codex/config.toml": stringify({ ...trusted, ...config }) });
    expect(await outline(workspace), json(config)).toEqual(expected);
  }

  const requirements = stringify({ mcp_servers: { plugseal: {} } });
  writeFiles(homedir(), {
    ".codex/config.toml": stringify(trusted),
    "managed/requirements.toml": requirements,
  });
  expect(await outline(workspace)).toEqual(["partial, forbidden server", "delivered"]);
});

const TRUST_FILES = {
  claude: (folder: string) => ({
    ".claude.json": json({
      projects: { [folder.replaceAll("\\", "/")]: { hasTrustDialogAccepted: true } },
    }),
  }),
  codex: (folder: string) => ({
    ".codex/config.toml": stringify({ projects: { [folder]: { trust_level: "trusted" } } }),
  }),
  gemini: (folder: string) => ({
    ".gemini/trustedFolders.json": json({ [folder]: "TRUST_FOLDER" }),
  }),
  copilot: (folder: string) => ({ ".copilot/config.json": json({ trustedFolders: [folder] }) }),
};

test.each<[AgentId, string, string, boolean]>([
  ["claude", "partial, untrusted server, untrusted skill", "delivered", false],
  ["codex", "partial, untrusted server", "delivered", false],
  ["gemini", "partial, untrusted server, untrusted skill", "partial, untrusted skill", true],
  ["copilot", "partial, untrusted server", "delivered", true],
])("%s waits for its folder trust", async (agent, plugin, skill, inherits) => {
  const above = scratchFolder();
  writeFiles(above, { "project/README.md": "" });
  const workspace = openWorkspace(join(above, "project"));
  await linked(agent, { files: { ...SKILL, ...SERVER }, trusts: false, workspace });
  const [waiting, loaded] = [
    [plugin, skill],
    ["delivered", "delivered"],
  ];
  expect(await outline(workspace)).toEqual(waiting);

  writeFiles(homedir(), TRUST_FILES[agent](workspace.root));
  expect(await outline(workspace)).toEqual(loaded);
  writeFiles(homedir(), TRUST_FILES[agent](dirname(workspace.root)));
  expect(await outline(workspace)).toEqual(inherits ? loaded : waiting);
  git(above, "init");
  expect(await outline(workspace)).toEqual(loaded);
});

test("Gemini CLI's nearest rule decides, unless folder trust is off", async () => {
  const workspace = await linked("gemini", { files: SKILL });
  const rules = { [join(dirname(workspace.root), "a")]: "TRUST_PARENT" };
  const state = async () => (await statusOf(workspace, "skill:lone")).state;
  writeFiles(homedir(), { ".gemini/trustedFolders.json": json(rules) });
  expect(await state()).toBe("delivered");
  const denied = { ...rules, [workspace.root]: "DO_NOT_TRUST" };
  writeFiles(homedir(), { ".gemini/trustedFolders.json": json(denied) });
  expect(await state()).toBe("partial");
  const settings = { security: { folderTrust: { enabled: false } } };
  writeFiles(homedir(), { ".gemini/settings.json": json(settings) });
  expect(await state()).toBe("delivered");
});

test("a list is right about an approval that no sync has followed yet", async () => {
  const workspace = await linked("claude", { files: { ...SKILL, ...HOOK }, approves: false });
  const before = readFileSync(deliveriesPath(workspace));
  const [{ id, hash }] = examine(
    await open(join(workspace.root, ".codeagent/plugins/kit")),
  ).boundaries;
  await approveBoundary(workspace, "kit", { id, hash });
  writeFileSync(deliveriesPath(workspace), before);
  expect(await incompleteStates(workspace)).toEqual({});
});

test("Personal needs no folder trust", async () => {
  const workspace = await linked("claude", { trusts: false, workspace: personalWorkspace() });
  expect(await outline(workspace)).toEqual(["delivered", "delivered"]);
});
