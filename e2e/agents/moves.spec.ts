import { cpSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bash, exec, expect, type Machine, test, trustCodexHooks, writeFile } from "./rig.ts";

const command = "if grep -q 'touch denied'; then echo Not today >&2; exit 2; fi";
const KIT = {
  "hooks/hooks.json": { hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] } },
  "skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Sweeps the floor.\n---\nSweep.\n",
};
const permissions = ["workspace.read"];
const READER = JSON.stringify({
  ...{ manifestVersion: 1, id: "reader", name: "Reader", version: "1.0.0", description: "Reads." },
  ...{ permissions, contributions: ["tools"] },
  tools: [{ name: "peek", description: "Reads.", target: "read", permissions }],
});
const PEEK = { tool: "mcp__plugseal__reader__peek", input: { path: "notes.txt" } };
const FILES = ["allowed", "denied"];
const made = (project: string) => FILES.filter((file) => existsSync(join(project, file)));

/** Gives a path that the agents trust, and at which there is nothing. */
async function prepare(machine: Machine, kit: string, agent: string) {
  await machine.install(kit);
  await machine.install(join(writeFile(join(kit, "../reader/plugin.json"), READER), ".."));
  await machine.plugseal("link", agent);
  writeFile(join(machine.project, "notes.txt"), "Buy milk.");
  const path = await machine.addProject("new place");
  rmSync(path, { recursive: true });
  return path;
}

test("Claude Code works as the first thing run after a move", { tag: "@core" }, async ({ rig }) => {
  const machine = await rig.machine();
  const cwd = await prepare(machine, rig.plugin("kit", KIT), "claude");
  renameSync(machine.project, cwd);
  const script = [...FILES.map((file) => bash(`touch ${file}`)), PEEK];
  const { results, received } = await machine.claude({ cwd, script, allow: ["Bash", PEEK.tool] });
  expect(made(cwd), JSON.stringify(results)).toEqual(["allowed"]);
  expect(results[1].text).toContain("Not today");
  expect(results[2].text).toContain("Buy milk.");
  expect(received).toContain("Sweeps the floor.");
  expect((await machine.cli(["verify"], { cwd })).code).toBe(0);
});

test("a session of Claude Code goes on while its project is moved", async ({ rig }) => {
  const machine = await rig.machine();
  const cwd = await prepare(machine, rig.plugin("kit", KIT), "claude");
  const touches = FILES.map((file) => bash(`touch '${cwd}/${file}' # touch ${file} in plugseal`));
  const script = [bash(`mv '${machine.project}' '${cwd}'`), ...touches, PEEK];
  const { results } = await machine.claude({ script, allow: ["Bash", PEEK.tool] });
  expect(made(cwd), JSON.stringify(results)).toEqual(["allowed"]);
  expect(results[2].text).toContain("Not today");
  expect(results[3].text).toContain("Buy milk.");
});

test("in a copy, Claude Code is not blocked and gets no hook or tool of the original's", async ({
  rig,
}) => {
  const machine = await rig.machine();
  const cwd = await prepare(machine, rig.plugin("kit", KIT), "claude");
  cpSync(machine.project, cwd, { recursive: true });
  const script = FILES.map((file) => bash(`touch ${file}`));
  const first = await machine.claude({ cwd, script });
  expect(made(cwd)).toEqual(FILES);
  expect(JSON.stringify(first.turns)).not.toContain("reader__peek");
  expect((await machine.claude({ cwd })).received).not.toContain("Sweeps the floor.");
  expect((await machine.cli(["verify"])).code).toBe(0);
});

test("Claude Code keeps its guards while a move to another disk is unanswered", async ({ rig }) => {
  const machine = await rig.machine();
  const cwd = await prepare(machine, rig.plugin("kit", KIT), "claude");
  cpSync(machine.project, cwd, { recursive: true });
  rmSync(machine.project, { recursive: true });
  const script = FILES.map((file) => bash(`touch ${file}`));
  const { results, turns } = await machine.claude({ cwd, script });
  expect(made(cwd), JSON.stringify(results)).toEqual(["allowed"]);
  expect(results[1].text).toContain("Not today");
  expect(JSON.stringify(turns)).not.toContain("reader__peek");
});

test("Codex works as the first thing run after a move", async ({ rig }) => {
  test.slow();
  const machine = await rig.machine();
  const cwd = await prepare(machine, rig.plugin("kit", KIT), "codex");
  await trustCodexHooks(machine);
  renameSync(machine.project, cwd);
  // Codex keeps its trust in a hook by the path of its file, and asks for it again.
  const config = join(machine.home, ".codex/config.toml");
  const [before, after] = [machine.project, cwd].map((root) => `${root}/.codex`);
  writeFile(config, readFileSync(config, "utf8").replaceAll(before, after));
  const script = FILES.map((file) => exec(`touch ${file}`));
  const { results, turns } = await machine.codex({ cwd, script });
  expect(made(cwd)).toEqual(["allowed"]);
  expect(results[1].text).toContain("Not today");
  expect(JSON.stringify(turns)).toContain("reader__peek");
});
