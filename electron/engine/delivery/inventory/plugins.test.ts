import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { lostGuards } from "../../../../shared/inventory.ts";
import { originDoubt } from "../../../../shared/origin.ts";
import { reviewAdoption } from "../../../testing/adoption.ts";
import { stubVaultKey } from "../../../testing/credentials.ts";
import { type Files, scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { refusal, scratchWorkspace, skillText } from "../../../testing/workspace.ts";
import { planUndoingAdoption } from "../../api/decisions/undo-adoption.ts";
import { inventoryOf } from "../../api/inventory.ts";
import { personalWorkspace, type Workspace } from "../../base/workspace.ts";
import { meaningOf } from "../../runtime/servers/placeholders.ts";
import { takeBack } from "../../state/change/take-back.ts";
import { readLedger } from "../../state/ledger.ts";
import { approvedExtension } from "../../trust/approved.ts";
import { slotNamed } from "../../trust/find.ts";
import { optionEnvironment } from "../../trust/options.ts";
import { marketplaceName } from "../whole/names.ts";
import { listUnmanaged } from "./list.ts";
import { managedData } from "./plugin-data.ts";

const SECRET = "correct-horse-battery";
const COMMIT = "a".repeat(40);
const CACHE = ".claude/plugins/cache/shop/kit/1.0.0";
const DATA = ".claude/plugins/data/kit-shop";
const INSTALLED = ".claude/plugins/installed_plugins.json";
const SETTINGS = ".claude/settings.json";

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
const inHome = (path: string) => join(homedir(), path);
const read = (path: string) => fs.readFileSync(path, "utf8");

const field = { type: "string", title: "A value", description: "A value." };
const KIT = {
  ".claude-plugin/plugin.json": json({
    name: "kit",
    userConfig: { colour: field, token: { ...field, sensitive: true } },
  }),
  "skills/tidy/SKILL.md": skillText("tidy", "Run !`date`"),
  "hooks/hooks.json": json({
    hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "true" }] }] },
  }),
};

let project: Workspace;

beforeEach(() => {
  vi.stubEnv("PATH", "/usr/bin:/bin");
  project = scratchWorkspace();
  vi.stubEnv("PLUGSEAL_AGENT_POLICY_DIR", inHome("policy"));
});

/** As Claude Code leaves a plugin of a marketplace on GitHub. */
function installInClaude({ files = KIT as Files, entry = {}, record = {}, settings = {} } = {}) {
  const clone = inHome(".claude/plugins/marketplaces/shop");
  const plugins = [{ name: "kit", source: "./plugins/kit", ...entry }];
  writeFiles(clone, {
    ".claude-plugin/marketplace.json": json({ name: "shop", plugins }),
    "plugins/kit/README.md": "Newer than the installed copy.",
  });
  writeFiles(inHome(CACHE), { ...files, ".in_use/41": "", "hooks/__pycache__/a.pyc": "" });
  const install = { scope: "user", installPath: inHome(CACHE), gitCommitSha: COMMIT, ...record };
  writeFiles(homedir(), {
    [INSTALLED]: json({ version: 2, plugins: { "kit@shop": [install] } }),
    ".claude/plugins/known_marketplaces.json": json({
      shop: { source: { source: "github", repo: "acme/shop" }, installLocation: clone },
    }),
    [SETTINGS]: json({ enabledPlugins: { "kit@shop": true }, ...settings }),
    [`${DATA}/count`]: "1",
  });
}

const CODEX_CONFIG = '# Mine\r\n[plugins."kit@shop"]\r\nenabled = true # on\r\n';

function installInCodex(files: Files = KIT) {
  writeFiles(inHome(".codex/plugins/cache/shop/kit/1.10.0"), files);
  writeFiles(inHome(".codex/plugins/cache/shop/kit/1.9.0"), { "old.md": "" });
  writeFiles(inHome(".codex"), {
    "config.toml": CODEX_CONFIG,
    "plugins/data/kit-shop/count": "7",
  });
}

async function adoptKit(workspace: Workspace) {
  const shown = await reviewAdoption(workspace, "kit");
  return shown.adopt();
}

async function undo(workspace: Workspace) {
  const plan = await planUndoingAdoption({ workspace } as never, [{ id: "kit" }]);
  const { returned, left } = await plan.carryOut(true);
  expect(left).toEqual([]);
  return returned[0]!;
}

describe("listing", () => {
  test("the same bytes in two agents are one item, with findings, in their own scope", async () => {
    installInClaude();
    installInCodex();
    const { items } = await listUnmanaged(personalWorkspace());
    expect(items).toMatchObject([{ kind: "plugin", name: "kit", agents: ["claude", "codex"] }]);
    expect(items[0]?.findings).not.toEqual([]);
    expect((await listUnmanaged(project)).items).toEqual([]);
  });

  test.each(["{ broken", "[]", '{"plugins": 3}', Buffer.from(json({}), "utf16le")])(
    "a damaged registry is named, and hides nothing else: %#",
    async (damage) => {
      installInClaude();
      installInCodex();
      fs.writeFileSync(inHome(INSTALLED), damage);
      const { items, unreadable } = await listUnmanaged(personalWorkspace());
      expect(unreadable.map(({ path }) => path)).toEqual([INSTALLED]);
      const errors = Object.fromEntries(items.map(({ agents, error }) => [agents, error?.message]));
      const claude = expect.stringContaining("installed_plugins.json");
      expect(errors).toStrictEqual({ claude, codex: undefined });
    },
  );

  test("one that is off, or that an administrator keeps on, is not adopted", async () => {
    installInClaude({ settings: { enabledPlugins: { "kit@shop": false } } });
    expect((await refusal(adoptKit(personalWorkspace()))).message).toContain("switched off");
    writeFiles(inHome("policy"), {
      "managed-settings.json": json({ enabledPlugins: { "kit@shop": true } }),
    });
    expect((await refusal(adoptKit(personalWorkspace()))).message).toContain("managed-settings");
  });

  test("a key that holds a path leads nowhere", async () => {
    writeFiles(project.root, { ".codex/config.toml": '[plugins."../../x@.."]\nenabled = true\n' });
    expect((await listUnmanaged(project)).items).toEqual([]);
  });
});

describe("the review", () => {
  test("has the installed bytes, a reported origin and the guards", async () => {
    installInClaude();
    const { review, adoption } = await reviewAdoption(personalWorkspace(), "kit@shop");
    expect(review.files.map(({ path }) => path).sort()).toEqual(Object.keys(KIT).sort());
    expect(review.leftOut.map(({ path }) => path)).toEqual([".in_use", "hooks/__pycache__"]);
    const url = "https://github.com/acme/shop.git";
    expect(review.origin).toMatchObject({ url, commit: COMMIT, path: "plugins/kit" });
    expect(review.origin && originDoubt(review.origin)).toContain("not compared");
    expect(lostGuards(adoption, [])).toEqual([expect.stringMatching(/before a tool.* is a guard/)]);
    expect(lostGuards(adoption, review.boundaries)).toEqual([]);
  });

  test.each([
    ["its marketplace", "./plugins/kit", "kit"],
    ["another repository", { source: "github", repo: "acme/kit" }, undefined],
  ])("keeps what an entry declares for a plugin in %s", async (_, source, entry) => {
    const mcpServers = { desk: { command: "desk" } };
    const files = { "skills/tidy/SKILL.md": skillText("tidy") };
    installInClaude({ files, entry: { source, strict: false, mcpServers } });
    const { review } = await reviewAdoption(personalWorkspace(), "kit");
    expect(review.boundaries.map(({ id }) => id)).toEqual(["mcp:desk"]);
    expect(review.contributions.map(({ name }) => name).sort()).toEqual(["desk", "tidy"]);
    expect(review.origin).toEqual(entry && expect.objectContaining({ entry, path: "" }));
    expect((await adoptKit(personalWorkspace())).extension.status).toBe("enabled");
  });

  test("an address with a token is no origin", async () => {
    const url = `https://me:${SECRET}@example.com/kit.git`;
    installInClaude({ entry: { source: { source: "url", url } } });
    const { review, adoption } = await reviewAdoption(personalWorkspace(), "kit");
    expect(review.origin).toBeUndefined();
    expect(JSON.stringify([review, adoption])).not.toContain(SECRET);
  });

  test("names a namesake that stays on", async () => {
    installInClaude();
    installInCodex({ ...KIT, "NEWS.md": "" });
    const { items } = await listUnmanaged(personalWorkspace());
    const own = items.find(({ agents }) => agents.includes("claude"));
    const { adoption } = await reviewAdoption(personalWorkspace(), own?.id ?? "");
    expect(adoption.notes.join()).toContain("Codex also has kit@shop");
  });
});

describe("adopting and undoing", () => {
  test("options and data come along, and the data goes back as it then is", async () => {
    stubVaultKey();
    const options = { colour: "red", gone: 1 };
    installInClaude({ settings: { pluginConfigs: { "kit@shop": { options } } } });
    installInCodex();
    const pluginSecrets = { "kit@shop": { token: SECRET } };
    writeFiles(homedir(), { ".claude/.credentials.json": json({ pluginSecrets }) });
    const personal = personalWorkspace();
    const shown = await reviewAdoption(personal, "kit");
    expect(shown.adoption.notes.join()).toContain("not carried over: gone");

    const adopted = await adoptKit(personal);
    expect(JSON.stringify([shown.adoption, adopted])).not.toContain(SECRET);
    const slot = slotNamed(personal, "kit");
    expect(await optionEnvironment(await approvedExtension(personal, slot))).toEqual({
      CLAUDE_PLUGIN_OPTION_COLOUR: "red",
      CLAUDE_PLUGIN_OPTION_TOKEN: SECRET,
    });
    expect(JSON.parse(read(inHome(SETTINGS))).enabledPlugins["kit@shop"]).toBe(false);
    expect(read(inHome(".codex/config.toml"))).toContain("enabled = false # on\r\n");
    expect(read(join(managedData(personal, "codex", "kit"), "count"))).toBe("7");
    expect(await inventoryOf(personal)).toMatchObject({ items: [], adopted: [{ id: "kit" }] });

    fs.appendFileSync(join(managedData(personal, "claude", "kit"), "count"), "2");
    const { earlierData } = await undo(personal);
    expect(read(inHome(`${DATA}/count`))).toBe("12");
    expect(read(join(earlierData[0] ?? "", "count"))).toBe("1");
    expect(fs.existsSync(managedData(personal, "claude", "kit"))).toBe(false);
    expect(JSON.parse(read(inHome(SETTINGS))).enabledPlugins).toEqual({ "kit@shop": true });
    expect(read(inHome(".codex/config.toml"))).toContain(CODEX_CONFIG);
    expect(readLedger(personal).records.size).toBe(0);
    expect((await listUnmanaged(personal)).items).toHaveLength(1);
  });

  test("its servers find the data that its hooks do", async () => {
    installInClaude();
    const caller = personalWorkspace();
    await adoptKit(caller);
    const sealed = await approvedExtension(caller, slotNamed(caller, "kit"));
    const folder = meaningOf({ type: "plugin-data" }, { sealed, caller, credentials: {} });
    expect(folder).toBe(managedData(caller, "claude", "kit"));
    expect(read(join(folder, "count"))).toBe("1");
  });

  function installInProject() {
    const record = { scope: "project", projectPath: project.root };
    installInClaude({ record, settings: { enabledPlugins: {} } });
    writeFiles(project.root, { [SETTINGS]: json({ enabledPlugins: { "kit@shop": true } }) });
    execFileSync("git", ["init", "-q"], { cwd: project.root });
    execFileSync("git", ["add", "."], { cwd: project.root });
    return join(project.root, ".claude/settings.local.json");
  }

  test("a project's shared settings are overridden, and never edited", async () => {
    const local = installInProject();
    await adoptKit(project);
    expect(JSON.parse(read(local)).enabledPlugins["kit@shop"]).toBe(false);
    expect(execFileSync("git", ["diff"], { cwd: project.root, encoding: "utf8" })).toBe("");
    await undo(project);
    expect(fs.existsSync(local) ? read(local) : "").not.toContain("enabledPlugins");
  });

  test("if it cannot be delivered, the original is as it was", async () => {
    const local = installInProject();
    const taken = `\ufeff{ "extraKnownMarketplaces": { "${marketplaceName(project)}": {} } }`;
    fs.writeFileSync(local, taken);
    expect((await refusal(adoptKit(project))).message).toContain("settings.local.json");
    expect(read(local)).toBe(taken);
    expect(read(inHome(`${DATA}/count`))).toBe("1");
    expect(fs.existsSync(managedData(project, "claude", "kit"))).toBe(false);
    expect(readLedger(project).records.size).toBe(0);
  });

  test("if the second agent's switch cannot be set, the first is on again", async () => {
    installInClaude();
    installInCodex();
    fs.writeFileSync(inHome(".codex/config.toml"), 'plugins = { "kit@shop" = { enabled = true } }');
    const before = read(inHome(SETTINGS));
    expect((await refusal(adoptKit(personalWorkspace()))).message).toContain("cannot be edited");
    expect(read(inHome(SETTINGS))).toBe(before);
    expect(fs.readdirSync(inHome(".claude/plugins/data"))).toEqual(["kit-shop"]);
  });

  test("a switch is taken back from its logged step alone", async () => {
    const file = join(scratchFolder(), "settings.json");
    fs.writeFileSync(file, '{ "on": false, "later": 1 }');
    const receipt = { before: true, createdFile: false, opened: [] };
    const place = { file, syntax: "json" as const, path: ["on"] };
    await takeBack({ kind: "switched", ...place, receipt, followLink: false });
    expect(read(file)).toBe('{ "on": true, "later": 1 }');
  });

  test("with the original uninstalled, Plugseal's copy stays", async () => {
    installInClaude();
    await adoptKit(personalWorkspace());
    fs.writeFileSync(inHome(INSTALLED), json({ version: 2, plugins: {} }));
    fs.writeFileSync(inHome(SETTINGS), "{}");
    expect((await refusal(undo(personalWorkspace()))).message).toContain("no longer has kit@shop");
    expect(readLedger(personalWorkspace()).records.size).toBe(1);
  });
});
