import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { attendedCodex } from "../../scripts/agents/codex.ts";
import { DB, DB_SERVER } from "../support/db-plugin.ts";
import { expect, type Machine, test, trustCodexHooks, writeFile } from "./rig.ts";

const KIT = { "db.cjs": DB_SERVER, ".mcp.json": { mcpServers: { db: DB } } };
const call = (tool: string) => ({ tool, input: {} });

async function choose({ plugseal }: Machine, id: string, who: string, ...flags: string[]) {
  const { hash } = await plugseal<any>("tools", id, "db", ...flags);
  await plugseal("tools", id, "db", "--accept", hash, "--asks", who, ...flags);
}

/** With nobody at the keyboard, whoever asks first refuses in its own words. */
async function firstToAsk(machine: Machine, tools: string[], options: object = {}) {
  machine.env.CLAUDE_CODE_MCP_STARTUP_WAIT_MS = "30000";
  const { results } = await machine.claude({ script: tools.map(call), ...options });
  return results.map(({ text }) => {
    const plugseal = /\((declined|needs-approval)\)/.test(text) && "plugseal";
    return plugseal || (/requested permissions/.test(text) ? "agent" : text);
  });
}

for (const [route, prefix, flags] of [
  ["its relay", "mcp__plugin_kit_db__", []],
  ["the gateway", "mcp__plugseal__kit__db__", ["--global"]],
] as const) {
  test(`one of Claude Code and Plugseal asks through ${route}, and rules hold`, async ({ rig }) => {
    const machine = await rig.machine();
    await machine.install(rig.plugin("kit", KIT), { flags: [...flags] });
    await machine.plugseal("link", "claude");
    const [query, drop] = [`${prefix}query`, `${prefix}drop`];
    const settings = JSON.stringify({ permissions: { ask: [drop] } });
    writeFile(join(machine.home, ".claude/settings.json"), settings);
    expect(await firstToAsk(machine, [query, drop]), "before a choice").toEqual([
      "plugseal",
      "agent",
    ]);

    await choose(machine, "kit", "plugseal", ...flags);
    expect(await firstToAsk(machine, [query, drop])).toEqual(["plugseal", "agent"]);

    await choose(machine, "kit", "agent", ...flags);
    expect(await firstToAsk(machine, [query])).toEqual(["agent"]);
    expect(await firstToAsk(machine, [query], { allow: [query] })).toEqual([
      "query token=0 root=true",
    ]);
  });
}

test("Personal's adopted server is asked about once, and a namesake as ever", async ({ rig }) => {
  const machine = await rig.machine();
  const db = { command: "node", args: [writeFile(join(machine.project, "db.cjs"), DB_SERVER)] };
  const config = JSON.stringify({ mcpServers: { db } });
  await machine.agent("claude", ["mcp", "add-json", "-s", "user", "db", JSON.stringify(db)]);
  const personal = (...args: string[]) => machine.plugseal<any>(...args, "--global");
  const [{ id }] = (await personal("inventory")).items;
  await personal("adopt", id, "--accept", (await personal("adopt", id)).digest);
  const [boundary] = (await personal("show", "db")).boundaries;
  await personal("approve", "db", boundary.id, "--accept", boundary.hash);
  await choose(machine, "db", "plugseal", "--global");
  const query = ["mcp__db__query"];
  expect(await firstToAsk(machine, query)).toEqual(["plugseal"]);
  expect(await firstToAsk(machine, query, { args: [`--mcp-config=${config}`] })).toEqual(["agent"]);
  writeFile(join(machine.project, ".mcp.json"), config);
  expect(await firstToAsk(machine, query)).toEqual(["agent"]);
});

test("a copy of the plugin that was loaded by hand is asked about as ever", async ({ rig }) => {
  const machine = await rig.machine();
  const kit = rig.plugin("kit", KIT);
  await machine.install(kit);
  await machine.plugseal("link", "claude");
  await choose(machine, "kit", "plugseal");
  const query = ["mcp__plugin_kit_db__query"];
  expect(await firstToAsk(machine, query, { pluginDirs: [kit] })).toEqual(["agent"]);
});

for (const [server, tool, flags] of [
  ["db", "query", []],
  ["plugseal", "kit__db__query", ["--global"]],
] as const) {
  test(`one of Codex and Plugseal asks about a call of ${tool}`, async ({ rig }) => {
    const machine = await rig.machine();
    await machine.install(rig.plugin("kit", KIT), { flags: [...flags] });
    await machine.plugseal("link", "codex");
    await trustCodexHooks(machine);
    async function askers() {
      const { questions, results } = await attendedCodex(machine, {
        // Codex begins without a server that is still starting, unless it is required.
        args: ["-c", `mcp_servers.${server}.required=true`],
        script: [{ namespace: `mcp__${server}`, ...call(tool) }],
      });
      expect(results[0]?.text).toContain("query token=0");
      return questions.map((each) => (each.startsWith("Allow one call") ? "plugseal" : "agent"));
    }
    expect(await askers(), "before a choice").toEqual(["plugseal"]);
    await choose(machine, "kit", "agent", ...flags);
    expect(await askers()).toEqual(["agent"]);
    await choose(machine, "kit", "plugseal", ...flags);
    expect(await askers()).toEqual(["plugseal"]);

    const rule = `\n[mcp_servers.${server}.tools.${tool}]\napproval_mode = "prompt"\n`;
    appendFileSync(join(machine.project, ".codex/config.toml"), rule);
    expect(await askers(), "with a rule in Codex").toEqual(["agent", "plugseal"]);
  });
}

test("only Plugseal asks about an alias, and only Claude Code once a rule allows it", async ({
  rig,
}) => {
  const machine = await rig.machine();
  const permissions = ["shell.execute"];
  const tools = [{ name: "run", description: "Run.", target: "bash", permissions }];
  const about = { id: "kit", name: "Kit", version: "1.0.0", description: "Runs commands." };
  const manifest = { manifestVersion: 1, ...about, permissions, contributions: ["tools"], tools };
  const folder = join(machine.home, "kit");
  writeFile(join(folder, "plugin.json"), JSON.stringify(manifest));
  await machine.install(folder);
  await machine.plugseal("link", "claude");
  const script = [{ tool: "mcp__plugseal__kit__run", input: { command: "true" } }];
  expect(await firstToAsk(machine, [], { script })).toEqual(["plugseal"]);
  writeFile(join(machine.plugsealHome, "config.toml"), '[permission]\nbash = "allow"\n');
  expect(await firstToAsk(machine, [], { script })).toEqual(["agent"]);
});
