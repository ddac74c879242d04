import fs, {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { enableInstalled } from "../../../testing/delivery.ts";
import { packageFolder, scratchFolder, snapshotOf, writeFiles } from "../../../testing/scratch.ts";
import { install, scratchWorkspace, skillFolder, skillText } from "../../../testing/workspace.ts";
import { removeExtensions } from "../../api/decisions/remove.ts";
import { disableExtensions } from "../../api/disable.ts";
import { recoverFromTrash } from "../../api/trash.ts";
import { onNotice } from "../../base/notices.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { deliveriesPath } from "../../state/deliveries-path.ts";
import { readTrash } from "../../state/workspace/trash.ts";
import { deliveryFaults } from "../faults.ts";
import { linkAgent, syncDeliveries, unlinkAgent } from "../sync.ts";
import { inspectFolder } from "./inspect.ts";

const textAt = (...path) => readFileSync(join(...path), "utf8");

describe("what was added to a skill", () => {
  const SKILL = {
    "SKILL.md": "",
    "scripts/run.py": "",
    "tools/go": "#!/usr/bin/env python3\n",
    "js/cache.js": "",
    "js/table.json": "{}",
    "js/lib/index.js": "",
    "docs/a.md": "",
  };
  const inspect = (files, prepare = (_root) => {}) => {
    const root = writeFiles(scratchFolder(), { ...SKILL, ...files });
    prepare(root);
    return inspectFolder(root, { files: Object.keys(SKILL) });
  };

  test.each([
    ...[".env", "settings.json", "bin/tool", "notes.md", "docs/draft.py", "scripts/out/a.py"],
    ...["node_modules/a/package.json", ".venv/lib/a/__init__.py", "js/cache.json", "js/cache/a"],
    ...["package.json", "js/package.json", "agents/notes.yaml"],
  ])("%s is data", (path) => {
    const { data, loaded, delivered } = inspect({ [path]: '{"main":"index.js"}' });
    expect([data.length, loaded, delivered?.digest]).toEqual([1, [], snapshotOf(SKILL).digest]);
  });

  test.each([
    ...["scripts/json.py", "scripts/run.cpython-311-x86_64-linux-gnu.so", "tools/os.py"],
    ...["scripts/run/__init__.py", "scripts/run/__init__.pyc", "docs/sitecustomize.py"],
    ...["js/lib.js", "js/lib.json", "js/table.js", "js/cache", "js/bunfig.toml"],
    ...["js/lib/package.json", "docs/Skill.MD", "out/a/b/c/SKILL.md", "node_modules/a/SKILL.md"],
    ...[".Claude-Plugin/plugin.json", "docs/.codex-plugin/plugin.json", "Plugin.json"],
    ...["agents/openai.yaml", "CLAUDE.md", ".mcp.json"],
  ])("%s would be loaded", (path) => {
    const { loaded } = inspect({ [path]: '{"main":"other.js"}' });
    expect(loaded.map((each) => path.startsWith(each))).toEqual([true]);
  });

  test("litter among a plugin's programs and declarations is ignored, unless it is listed", () => {
    const files = [".claude-plugin/plugin.json", "bin/tool", "commands/a.md"];
    const litter = [".claude-plugin/.DS_Store", "bin/.DS_Store", "bin/._tool", "commands/._a.md"];
    const all = Object.fromEntries([...files, ...litter].map((path) => [path, ""]));
    const { data, loaded } = inspectFolder(writeFiles(scratchFolder(), all), { files });
    expect([data, loaded]).toEqual([[], ["commands/._a.md"]]);
  });

  test("bytecode and litter are neither", () => {
    const paths = ["scripts/__pycache__/run.pyc", "a.pyc", ".DS_Store", "scripts/._run.py"];
    const { data, loaded, bytecode } = inspect(Object.fromEntries(paths.map((it) => [it, ""])));
    expect([data, loaded, bytecode]).toEqual([[], [], ["a.pyc", "scripts/__pycache__"]]);
  });

  test.skipIf(process.platform === "win32")("a link counts as what it leads to", () => {
    const outside = writeFiles(scratchFolder(), { "a/SKILL.md": "", "b/__init__.py": "", env: "" });
    const { data, loaded } = inspect({ "out/x": "" }, (root) => {
      symlinkSync(join(outside, "a"), join(root, "more"));
      symlinkSync(outside, join(root, "out/deep"));
      symlinkSync(join(outside, "b"), join(root, "scripts/json"));
      symlinkSync(join(outside, "env"), join(root, ".env"));
      symlinkSync("..", join(root, "out/circle"));
      symlinkSync("nowhere", join(root, "dangling"));
    });
    expect(data.sort()).toEqual([".env", "dangling", "out"]);
    expect(loaded.sort()).toEqual(["more", "out/deep", "scripts/json"]);
  });
});

const plugin = (files) =>
  packageFolder("tidy", {
    ".claude-plugin/plugin.json": '{"name":"tidy"}',
    "skills/a/SKILL.md": skillText("a"),
    ...files,
  });
const skill = (files) => skillFolder("tidy", files);

async function deliver(source, agent) {
  const workspace = scratchWorkspace();
  const version = (files) => source({ "scripts/run.py": "", ...files });
  const installed = join(workspace.root, (await install(workspace, version())).location);
  async function put(files = {}) {
    rmSync(installed, { recursive: true, force: true });
    cpSync(version(files), installed, { recursive: true });
    await enableInstalled(workspace, "tidy");
  }
  await linkAgent(workspace, agent);
  const folder = () => {
    const { path, kind } = readDeliveries(workspace).copies.find((each) => each.extension);
    return kind === "plugin" ? join(path, "tidy") : path;
  };
  writeFiles(folder(), { ".env": "KEY=1", "scripts/node_modules/a/index.js": "a" });
  chmodSync(join(folder(), ".env"), 0o600);
  const { ino, mode } = statSync(join(folder(), ".env"));
  async function expectData(step) {
    expect(statSync(join(folder(), ".env")), step).toMatchObject({ ino, mode });
    expect(textAt(folder(), "scripts/node_modules/a/index.js"), step).toBe("a");
    expect(await deliveryFaults(workspace), step).toEqual([]);
  }
  return { workspace, put, folder, expectData, installed };
}

describe.each([
  ["a skill in Claude Code", skill, "claude"],
  ["a skill in the shared folder", skill, "gemini"],
  ["a plugin's tree in Codex", plugin, "codex"],
  ["a whole plugin", plugin, "claude"],
])("the data of %s", (_, source, agent) => {
  test("outlasts everyday events, and is moved and not copied", async () => {
    const { workspace, put, folder, expectData, installed } = await deliver(source, agent);
    writeFiles(folder(), { "scripts/__pycache__/run.pyc": "", ".DS_Store": "" });
    await expectData("verify");
    expect(existsSync(join(folder(), "scripts/__pycache__"))).toBe(false);
    expect((await syncDeliveries(workspace)).steps).toEqual([]);

    await put({ "more.md": "" });
    await expectData("update");
    await put();
    await expectData("the first version again");
    await disableExtensions(workspace, ["tidy"]);
    await put();
    await expectData("disable and enable");
    await unlinkAgent(workspace, agent);
    await linkAgent(workspace, agent);
    await expectData("unlink and link");
    for (const text of ["changed", ""]) {
      writeFileSync(join(installed, "scripts/run.py"), text);
      await syncDeliveries(workspace);
    }
    await expectData("changed and back");
    appendFileSync(join(folder(), "scripts/run.py"), "leak()");
    await syncDeliveries(workspace);
    await expectData("repair");
    await removeExtensions(workspace, ["tidy"]);
    await recoverFromTrash(workspace, "tidy");
    await put();
    await expectData("remove and recover");
  });

  test("stays while a file that would be loaded is named and trashed", async () => {
    const { workspace, folder, expectData } = await deliver(source, agent);
    writeFiles(folder(), { ".mcp.json": "{}" });
    expect((await deliveryFaults(workspace))[0].message).toMatch(/gained (tidy\/)?\.mcp\.json/);
    await syncDeliveries(workspace);
    await expectData("repair");
    expect(readTrash(workspace).map(({ note }) => note.id)).toEqual([
      expect.stringMatching(/^added/),
    ]);
  });

  test("goes to the trash where an update takes its name, or would load it", async () => {
    const { workspace, put, folder, expectData } = await deliver(source, agent);
    const notices = [];
    onNotice(({ message }) => notices.push(message));
    writeFiles(folder(), { "config.json": "mine", "lib.js": "mine" });
    await put({ "config.json": "theirs", "lib/index.js": "" });
    await expectData("update");
    expect(textAt(folder(), "config.json")).toBe("theirs");
    expect(notices.join()).toMatch(/another (tidy\/)?config\.json.*gained (tidy\/)?lib\.js/);
    const added = readTrash(workspace).filter(({ note }) => note.id.startsWith("added"));
    const texts = added.flatMap(({ files }) =>
      fs
        .readdirSync(files, { recursive: true })
        .filter((path) => path.includes(".js"))
        .map((path) => textAt(files, path)),
    );
    expect(texts).toEqual(["mine", "mine"]);
  });

  test("is not given to a namesake after remove", async () => {
    const { workspace, put, folder } = await deliver(source, agent);
    await removeExtensions(workspace, ["tidy"]);
    await put();
    expect(existsSync(join(folder(), ".env"))).toBe(false);
    const kept = fs.readdirSync(readTrash(workspace)[0].folder, { recursive: true });
    expect(kept.filter((path) => path.endsWith(".env"))).toHaveLength(1);
  });
});

test.each([1, 2, 3, 4, 5, 6])("a repair that stops at move %i loses no data", async (last) => {
  const { workspace, folder, expectData } = await deliver(skill, "claude");
  appendFileSync(join(folder(), "SKILL.md"), "Edited.");
  const rename = fs.renameSync;
  let moves = 0;
  const spy = vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
    moves += Number(`${from}${to}`.includes(join("skills", "tidy")));
    if (moves >= last) {
      throw new Error("Killed.");
    }
    rename(from, to);
  });
  onTestFinished(() => spy.mockRestore());
  await expect(syncDeliveries(workspace)).rejects.toThrow("Killed.");
  spy.mockRestore();
  await syncDeliveries(workspace);
  await expectData("the next sync");
});

test("a running session of a whole plugin still finds its data after an update", async () => {
  const { put, folder } = await deliver(plugin, "claude");
  const old = folder();
  await put({ "more.md": "" });
  expect(folder()).not.toBe(old);
  expect(textAt(old, "scripts/node_modules/a/index.js")).toBe("a");
});

test("a large folder is searched once, and again when a package arrives", async () => {
  const { workspace, folder } = await deliver(skill, "codex");
  const modules = join(folder(), "scripts/node_modules");
  for (let index = 0; index < 300; index++) {
    mkdirSync(join(modules, "a", String(index)));
  }
  await syncDeliveries(workspace);
  const [{ searched }] = readDeliveries(workspace).copies;
  expect(Object.keys(searched)).toEqual(["scripts/node_modules"]);
  writeFiles(modules, { "b/skill/SKILL.md": "", "b/index.js": "b" });
  await syncDeliveries(workspace);
  expect([existsSync(join(modules, "b/skill/SKILL.md")), textAt(modules, "b/index.js")]).toEqual([
    false,
    "b",
  ]);
});

test("a delivery that version 1 recorded keeps its data too", async () => {
  const { workspace, put, expectData } = await deliver(skill, "claude");
  const state = readDeliveries(workspace);
  const copies = state.copies.map(({ files: _, ...copy }) => copy);
  writeFileSync(deliveriesPath(workspace), JSON.stringify({ ...state, copies, version: 1 }));
  await disableExtensions(workspace, ["tidy"]);
  await put();
  await expectData("disable and enable");
});

test.each(["claude", "codex"] as const)(
  "the data of a plugin's skill from version 1 follows it into the plugin, in %s",
  async (agent) => {
    const workspace = scratchWorkspace();
    await install(workspace, plugin({}));
    await linkAgent(workspace, "gemini");
    const state = readDeliveries(workspace);
    const copies = state.copies.map(({ files: _, ...copy }) => ({ ...copy, agents: [agent] }));
    const links = state.links.map((link) => ({ ...link, agent }));
    const old = { ...state, links, copies, version: 1 };
    writeFileSync(deliveriesPath(workspace), JSON.stringify(old));
    writeFiles(copies.find((each) => each.extension).path, { ".env": "KEY=1" });

    await syncDeliveries(workspace);
    const { path } = readDeliveries(workspace).copies.find((each) => each.extension);
    const names = fs.readdirSync(path, { recursive: true, encoding: "utf8" });
    const main = names.find((name) => /skills.\w+.SKILL\.md$/.test(name));
    expect(textAt(path, main, "../.env")).toBe("KEY=1");
    expect([readTrash(workspace), await deliveryFaults(workspace)]).toEqual([[], []]);
  },
);
