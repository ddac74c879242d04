import { existsSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLIENTS } from "./clients.ts";
import { bash, exec, expect, type Machine, test, trustCodexHooks, writeFile } from "./rig.ts";

const OPENCODE = '{ "$schema": "https://opencode.ai/config.json" }\n';
const guard = { type: "command", command: "echo Not today >&2; exit 2" };
const GUARD = { "hooks/hooks.json": { hooks: { PreToolUse: [{ hooks: [guard] }] } } };

async function track(machine: Machine, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    writeFile(join(machine.project, path), text);
    await machine.run(["git", "add", "--force", path]);
  }
}

const edits = async (machine: Machine) => (await machine.run(["git", "diff"])).stdout;

for (const [agent, path, text, state] of [
  ["claude", ".mcp.json", '{ "mcpServers": {} }\n', "connected"],
  ["codex", ".codex/config.toml", "# Ours\n", "connected"],
  ["gemini", ".gemini/settings.json", "{}\n", "connected"],
  ["opencode", "opencode.json", OPENCODE, "connected"],
  ["copilot", ".mcp.json", '{ "mcpServers": {} }\n', "configured"],
] as const) {
  test(`${agent} gets the gateway, and its tracked ${path} stays as it is`, async ({ rig }) => {
    test.slow();
    const machine = await rig.machine();
    await track(machine, { [path]: text });
    await machine.plugseal("link", agent);
    expect(await CLIENTS[agent].server(machine, "plugseal")).toBe(state);
    expect(await edits(machine)).toBe("");
  });
}

test("from the user's config, Codex gets tools only where it is linked", async ({ rig }) => {
  test.slow();
  const machine = await rig.machine();
  const other = await machine.addProject("other");
  const permissions = ["workspace.read"];
  const tools = [{ name: "peek", description: "Reads.", target: "read", permissions }];
  const about = {
    manifestVersion: 1,
    id: "kit",
    name: "Kit",
    version: "1.0.0",
    description: "A kit.",
  };
  const manifest = JSON.stringify({ ...about, permissions, contributions: ["tools"], tools });
  const kit = dirname(writeFile(join(rig.root, "kit/plugin.json"), manifest));
  await machine.install(kit, { flags: ["--global"] });
  await track(machine, { ".codex/config.toml": "# Ours\n" });
  await machine.plugseal("link", "codex");
  const offered = async (cwd: string) => JSON.stringify((await machine.codex({ cwd })).turns);
  expect(await offered(machine.project)).toContain("kit__peek");
  expect(await offered(other)).not.toContain("kit__peek");
});

test("with a tracked hooks.json, a guard runs in Codex, and only in its project", async ({
  rig,
}) => {
  test.slow();
  const machine = await rig.machine();
  const other = await machine.addProject("other");
  await track(machine, { ".codex/hooks.json": "{}\n" });
  await machine.install(rig.plugin("kit", GUARD));
  await machine.plugseal("link", "codex");
  await trustCodexHooks(machine);
  expect(JSON.stringify(await machine.plugseal("status"))).not.toContain("until you trust it");

  const script = [exec("touch made")];
  expect((await machine.codex({ script })).results[0].text).toContain("Not today");
  await machine.codex({ script, cwd: other });
  expect(existsSync(join(other, "made"))).toBe(true);
  expect(await edits(machine)).toBe("");

  const cwd = join(dirname(machine.project), "renamed");
  renameSync(machine.project, cwd);
  expect((await machine.codex({ script, cwd })).results[0].text).toContain("Not today");
});

test("with a tracked settings.local.json, a plugin runs, and a teammate is unharmed", async ({
  rig,
}) => {
  test.slow();
  const [machine, teammate] = [await rig.machine(), await rig.machine()];
  const path = ".claude/settings.local.json";
  await track(machine, { [path]: "{}\n" });
  await machine.install(rig.plugin("kit", GUARD));
  await machine.plugseal("link", "claude");
  const script = [bash("touch made")];
  expect((await machine.claude({ script })).results[0].text).toContain("Not today");
  expect(await edits(machine)).not.toContain(rig.root);

  await track(teammate, { [path]: (await machine.run(["cat", path])).stdout });
  const session = await teammate.claude({ script, args: ["--allowedTools", "Bash"] });
  expect(session.events.find(({ subtype }) => subtype === "init").plugin_errors).toBeUndefined();
  expect(existsSync(join(teammate.project, "made"))).toBe(true);
});

test("a server adopted from a tracked .mcp.json keeps its name in Claude Code", async ({ rig }) => {
  test.slow();
  const machine = await rig.machine();
  const servers = { mcpServers: { notes: { command: "node", args: ["--version"] } } };
  await track(machine, { ".mcp.json": JSON.stringify(servers) });
  const { digest } = await machine.plugseal<any>("adopt", "notes");
  await machine.plugseal("adopt", "notes", "--accept", digest);
  const { boundaries } = await machine.plugseal<any>("review", "notes");
  await machine.plugseal("approve", "notes", boundaries[0].id, "--accept", boundaries[0].hash);
  await machine.plugseal("link", "claude");
  expect((await machine.claude()).init.servers.map(({ name }) => name)).toContain("notes");
  expect(await edits(machine)).not.toContain(rig.root);
});
