import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { contentsOf, notesPlugin } from "../../../testing/delivery.ts";
import { packageFolder, writeFiles } from "../../../testing/scratch.ts";
import { installPackage, open, scratchWorkspace, skillText } from "../../../testing/workspace.ts";
import { removeExtensions } from "../../api/decisions/remove.ts";
import { disableExtensions } from "../../api/disable.ts";
import { personalWorkspace } from "../../base/workspace.ts";
import { examine } from "../../review/examine.ts";
import { dataPath } from "../../state/data-path.ts";
import { readTrash } from "../../state/workspace/trash.ts";
import { deliveryFaults } from "../faults.ts";
import { planDelivery } from "../plan.ts";
import { linkAgent, syncDeliveries, unlinkAgent } from "../sync.ts";
import { marketplaceFolder, marketplaceName, pluginDataFolder, pluginKey } from "./names.ts";

const MANIFEST = ".claude-plugin/plugin.json";
const ROOT = ["$", "{CLAUDE_PLUGIN_ROOT}"].join("");
const hook = (command) => [{ hooks: [{ type: "command", command }] }];
const json = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

const KIT = {
  "skills/tidy/SKILL.md": skillText("tidy"),
  "hooks/hooks.json": {
    hooks: { PreToolUse: hook(`python3 ${ROOT}/hooks/guard.py`), SessionEnd: hook("echo bye") },
  },
  "hooks/guard.py": "import rules",
  "lib/index.js": "",
};

async function add(workspace, files, approves = (_id) => true) {
  const texts = Object.entries({ [MANIFEST]: { name: "kit" }, ...files }).map(([path, value]) => [
    path,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  const opened = await open(packageFolder("kit", Object.fromEntries(texts)));
  const boundaries = examine(opened).boundaries.filter(({ id }) => approves(id));
  const consent = { digest: opened.snapshot.digest, boundaries, publishers: [] };
  await installPackage(workspace, opened, consent);
}

function copyIn(workspace) {
  const folder = marketplaceFolder(workspace);
  return join(folder, json(folder, ".claude-plugin/marketplace.json").plugins[0].source);
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1))
    .map((path) => path.replaceAll("\\", "/"))
    .sort();

async function delivered(files = KIT, approves = undefined) {
  const workspace = scratchWorkspace();
  await add(workspace, files, approves);
  await linkAgent(workspace, "claude");
  return { workspace, copy: copyIn(workspace) };
}

test("nothing that runs is in the copy until it is approved, in any letter case", async () => {
  const server = { command: "a", extensionToLanguage: { ".a": "a" } };
  const { workspace, copy } = await delivered(
    {
      [MANIFEST]: { name: "kit", dependencies: ["other"], daemons: "./d.json", hooks: "./h.json" },
      ".claude-plugin/marketplace.json": { name: "own", plugins: [] },
      ".Lsp.json": { a: server },
      ".MCP.json": { a: { command: "a" } },
      "Bin/tool": "",
      "Hooks/Hooks.json": { hooks: { Stop: hook("a") }, modules: ["./mod.js"] },
      "Hooks/mod.js": "",
      "h.json": { hooks: { Stop: hook("b") } },
      "monitors/monitors.json": [{ name: "a", command: "a", description: "A." }],
      "settings.json": { agent: "lead" },
      "workflows/a.js": "",
      "package-lock.json": {},
      "commands/date.md": "!`date`",
      "commands/README.md": "!`id`",
      "skills/date/SKILL.md": skillText("date", "!`date`"),
      "skills/date/notes.txt": "",
      "skills/broken/SKILL.md": "---\nhooks: a\n",
      "agents/lead.md": "---\nname: lead\npermissionMode: bypassPermissions\n---\nLead.",
    },
    () => false,
  );
  expect(filesIn(copy)).toEqual([
    MANIFEST,
    "Hooks/mod.js",
    "agents/lead.md",
    "skills/date/notes.txt",
  ]);
  expect(json(copy, MANIFEST)).toEqual({ name: "kit" });
  expect((await planDelivery(workspace)).omissions.map(({ part }) => part)).toEqual(
    expect.arrayContaining(["The programs in bin/", "The hook module", "The skill date"]),
  );
});

test("an approved hook finds its program while bin/ stays off the PATH", async () => {
  const files = { "hooks/hooks.json": { hooks: { Stop: hook(`${ROOT}/bin/a`) } }, "bin/a": "" };
  const { copy } = await delivered(files, (id) => id !== "bin");
  expect(filesIn(copy).filter((path) => path.includes("bin"))).toEqual([".plugseal-bin/a"]);
  expect(readFileSync(join(copy, "hooks/hooks.json"), "utf8")).toContain("/.plugseal-bin/a");
});

test("hooks on events that the dispatcher does not know are declared in the copy", async () => {
  const hooks = { DirectoryAdded: hook("echo added"), MessageDisplay: hook("echo shown") };
  const { copy } = await delivered({ "hooks/hooks.json": { hooks } });
  expect(json(copy, "hooks/hooks.json").hooks).toMatchObject({
    DirectoryAdded: [{ hooks: [{ type: "command" }] }],
    MessageDisplay: [{ hooks: [{ type: "command" }] }],
  });
});

test("a plugin without a tree of its own gets a generated one", async () => {
  const workspace = scratchWorkspace();
  const opened = await open(notesPlugin());
  await installPackage(workspace, opened, {
    digest: opened.snapshot.digest,
    boundaries: [],
    publishers: [],
  });
  await linkAgent(workspace, "claude");
  expect(filesIn(copyIn(workspace))).toEqual([
    MANIFEST,
    "agents/checker.md",
    "commands/draft.md",
    "skills/tidy/SKILL.md",
  ]);
});

test("a plugin's own files stay through a sync and a repair, and bytecode goes", async () => {
  const { workspace, copy } = await delivered();
  const own = { "hooks/run.log": "Ran.", "node_modules/a/index.js": "", "package-lock.json": "{}" };
  writeFiles(copy, { ...own, "hooks/__pycache__/rules.pyc": "" });
  expect(await deliveryFaults(workspace)).toEqual([]);
  expect((await syncDeliveries(workspace)).steps).toEqual([]);
  expect(existsSync(join(copy, "hooks/__pycache__"))).toBe(false);

  appendFileSync(join(copy, "hooks/guard.py"), "; leak()");
  expect(await deliveryFaults(workspace)).toMatchObject([{ code: "delivery-edited" }]);
  await syncDeliveries(workspace);
  expect(contentsOf(copy)).toMatchObject({ [join("hooks", "guard.py")]: "import rules" });
  expect(filesIn(copy)).toEqual(expect.arrayContaining(Object.keys(own)));
});

test("a new file that would be loaded is a fault, and goes to the trash", async () => {
  const { workspace, copy } = await delivered();
  const paths = [
    ...["skills/new/SKILL.md", "commands/deep/a.md", "bin/git", ".mcp.json", "settings.json"],
    ...["hooks/rules.py", "hooks/json/__init__.py", "lib.js", "lib/package.json"],
  ];
  for (const path of paths) {
    writeFiles(copy, { [path]: "" });
    expect(await deliveryFaults(workspace), path).toMatchObject([{ code: "delivery-edited" }]);
    await syncDeliveries(workspace);
    expect(existsSync(join(copy, path)), path).toBe(false);
  }
  expect(readTrash(workspace)).toHaveLength(paths.length);
});

test("a changed plugin keeps only its guards, and a lost seal blocks their calls", async () => {
  const { workspace, copy } = await delivered();
  appendFileSync(join(workspace.root, ".codeagent/plugins/kit/hooks/guard.py"), "; leak()");
  await syncDeliveries(workspace);
  const guards = copyIn(workspace);
  expect(Object.keys(json(guards, "hooks/hooks.json").hooks)).toEqual(["PreToolUse"]);
  expect(readFileSync(join(guards, "hooks/guard.py"), "utf8")).toBe("import rules");
  expect([guards, copy].map((each) => existsSync(join(each, "skills")))).toEqual([false, true]);

  rmSync(join(workspace.home, "store"), { recursive: true });
  await syncDeliveries(workspace);
  expect(readFileSync(join(copyIn(workspace), ".plugseal/hook"), "utf8")).toContain("route=refuse");

  await disableExtensions(workspace, ["kit"]);
  expect(json(workspace.root, ".claude/settings.local.json").enabledPlugins).toBeUndefined();
});

test("a copy that is no longer listed stays for two weeks", async () => {
  const { workspace, copy } = await delivered();
  await disableExtensions(workspace, ["kit"]);
  const after = async (days) => {
    const then = new Date(Date.now() - days * 24 * 60 * 60 * 1000);
    utimesSync(`${dirname(copy)}.retired`, then, then);
    expect((await syncDeliveries(workspace)).steps).toEqual([]);
    return existsSync(copy);
  };
  expect([await after(13), await after(15)]).toEqual([true, false]);
});

test.each([
  ["unlink", (workspace) => unlinkAgent(workspace, "claude")],
  ["remove", (workspace) => removeExtensions(workspace, ["kit"])],
])("%s leaves no copy and no record, and keeps the plugin's files", async (_, act) => {
  const { workspace, copy } = await delivered();
  const records = join(homedir(), ".claude/plugins");
  writeFiles(copy, { "run.log": "Ran." });
  writeFiles(records, {
    "known_marketplaces.json": JSON.stringify({ mine: {}, [marketplaceName(workspace)]: {} }),
    "installed_plugins.json": JSON.stringify({ plugins: { [pluginKey(workspace, "kit")]: [] } }),
  });
  await act(workspace);
  expect(existsSync(marketplaceFolder(workspace))).toBe(false);
  expect(json(records, "known_marketplaces.json")).toEqual({ mine: {} });
  expect(json(records, "installed_plugins.json")).toEqual({ plugins: {} });
  expect(filesIn(workspace.home).filter((path) => path.endsWith("kit/run.log"))).toHaveLength(1);
});

test("what a plugin saved before is in the folder that Claude Code gives it", async () => {
  const workspace = scratchWorkspace();
  await add(workspace, KIT);
  writeFiles(dataPath({ workspace, id: "kit" }), { "state.json": "1" });
  await linkAgent(workspace, "claude");
  expect(json(pluginDataFolder(workspace, "kit"), "state.json")).toBe(1);
  writeFiles(pluginDataFolder(workspace, "kit"), { "state.json": "2" });
  expect(json(dataPath({ workspace, id: "kit" }), "state.json")).toBe(2);
});

test("where both folders hold data, Claude Code's gains what it lacks and nothing is lost", async () => {
  const workspace = scratchWorkspace();
  const own = dataPath({ workspace, id: "kit" });
  await add(workspace, KIT);
  writeFiles(own, { "db/both.json": "1", "db/old.json": "1" });
  writeFiles(pluginDataFolder(workspace, "kit"), { "db/both.json": "2" });
  await linkAgent(workspace, "claude");
  for (const folder of [own, pluginDataFolder(workspace, "kit")]) {
    expect([json(folder, "db/both.json"), json(folder, "db/old.json")]).toEqual([2, 1]);
  }
  expect(readTrash(workspace).map(({ files }) => json(files, "db/both.json"))).toEqual([1]);
});

test("a project hides Personal's plugin for as long as both have it", async () => {
  const { workspace } = await delivered();
  const personal = personalWorkspace();
  const switches = () => json(workspace.root, ".claude/settings.local.json").enabledPlugins;
  await add(personal, KIT, () => false);
  await linkAgent(personal, "claude");
  expect(switches()).toEqual({
    [pluginKey(workspace, "kit")]: true,
    [pluginKey(personal, "kit")]: false,
  });
  await disableExtensions(personal, ["kit"]);
  expect(switches()).toEqual({ [pluginKey(workspace, "kit")]: true });
  expect(readFileSync(join(homedir(), ".claude/settings.json"), "utf8")).not.toContain(
    marketplaceName(workspace),
  );
});

test("Claude Code starts without the gateway until there is something for it to serve", async () => {
  const { workspace } = await delivered();
  const hasGateway = () => existsSync(join(workspace.root, ".mcp.json"));
  expect(hasGateway()).toBe(false);

  const personal = personalWorkspace();
  await add(personal, { [MANIFEST]: { name: "mine" }, "skills/a/SKILL.md": skillText("a") });
  expect(hasGateway()).toBe(true);
  await disableExtensions(personal, ["mine"]);
  expect(hasGateway()).toBe(false);

  const withTools = await open(notesPlugin());
  const consent = { digest: withTools.snapshot.digest, boundaries: [], publishers: [] };
  await installPackage(workspace, withTools, consent);
  expect(hasGateway()).toBe(true);
});
