import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ALLOW_SERVERS, DB, DB_SERVER, option, VAULT_KEY, variable } from "../support/db-plugin.ts";
import { expect, type Machine, test, writeFile } from "./rig.ts";

function allowServers({ plugsealHome, env }: Machine) {
  writeFile(join(plugsealHome, "config.toml"), ALLOW_SERVERS);
  // Claude Code would begin without a server that a busy machine is slow to start.
  env.CLAUDE_CODE_MCP_STARTUP_WAIT_MS = "30000";
}

const call = (tool: string) => ({ tool, input: {} });
const mcpTools = (tools: string[]) => tools.filter((name) => name.startsWith("mcp__"));
const settingsOf = (permissions: object) => JSON.stringify({ permissions });

const REGION = variable("user_config.region");
const KIT = {
  ".claude-plugin/plugin.json": {
    name: "kit",
    userConfig: {
      region: option("string", { default: "eu", required: true }),
      tags: option("string", { multiple: true, default: ["a", "b"] }),
      token: option("string", { sensitive: true }),
    },
  },
  "db.cjs": DB_SERVER,
  ".mcp.json": {
    mcpServers: { db: { ...DB, args: [...DB.args, REGION, variable("user_config.tags")] } },
  },
  "skills/where/SKILL.md": `---\nname: where\ndescription: Says where.\n---\nIn ${REGION}, with ${variable("user_config.token")}.\n`,
  "commands/go.md": "---\ndescription: Goes.\n---\nGo.\n",
  "agents/reader.md": `---
name: reader
description: Reads.
tools: mcp__plugin_kit_db__query
hooks: { Stop: [{ hooks: [{ type: command, command: touch ran-own-hook }] }] }
mcpServers: [{ own: { command: touch, args: [ran-own-server] } }]
---
You only read.
`,
  "hooks/hooks.json": {
    hooks: {
      SubagentStart: ["reader", "other"].map((name) => ({
        matcher: `kit:${name}`,
        hooks: [{ type: "command", command: `touch ran-for-${name}` }],
      })),
      PreToolUse: [
        {
          matcher: "mcp__plugin_kit_db__.*",
          hooks: [{ type: "command", command: "sh", args: ["-c", "echo seen >> seen.txt"] }],
        },
      ],
    },
  },
};

test("a plugin's server and options are in Claude Code as by hand", { tag: "@core" }, async ({
  rig,
}) => {
  const [byHand, through] = await rig.claudeBothWays([rig.plugin("kit", KIT)], {
    prepare: (machine) => {
      allowServers(machine);
      writeFile(
        join(machine.home, ".claude/settings.json"),
        settingsOf({ deny: ["mcp__plugin_kit_db__drop"] }),
      );
    },
    allow: ["mcp__plugin_kit_db", "Skill", "Agent"],
    script: [
      call("mcp__plugin_kit_db__query"),
      { tool: "Skill", input: { skill: "kit:where" } },
      {
        tool: "Agent",
        input: { subagent_type: "kit:reader", description: "Read", prompt: "Read." },
      },
    ],
  });
  for (const { way, init, turns, project } of [byHand, through]) {
    const sent = JSON.stringify(turns);
    expect(mcpTools(init.tools), way).toEqual(["mcp__plugin_kit_db__query"]);
    expect(sent, way).toContain("query eu a,b token=0 root=true");
    expect(sent, way).toContain(
      "In eu, with [sensitive option 'token' not available in skill content].",
    );
    expect(readFileSync(join(project, "seen.txt"), "utf8"), way).toBe("seen\n");
    // A matcher names the agent with its prefix, and the agent's own hooks and servers stay dead.
    const ran = readdirSync(project).filter((name) => name.startsWith("ran-"));
    expect(ran, way).toEqual(["ran-for-reader"]);
    const reader: any = turns.find((turn: any) =>
      JSON.stringify(turn.system).includes("You only read."),
    );
    expect(mcpTools(reader.tools.map(({ name }: any) => name)), way).toEqual([
      "mcp__plugin_kit_db__query",
    ]);
  }
  expect(through.init.commands).toEqual(byHand.init.commands);
});

test("a setting reaches the skill and the server, and a revoked server leaves", async ({ rig }) => {
  const machine = await rig.machine();
  allowServers(machine);
  await machine.install(rig.plugin("kit", KIT));
  await machine.plugseal("link", "claude");
  await machine.plugseal("config", "set", "kit", "region", "us");
  const query = call("mcp__plugin_kit_db__query");
  const revoke = async () => void (await machine.plugseal("revoke", "kit", "mcp:db"));
  const { received, results } = await machine.claude({
    allow: ["mcp__plugin_kit_db", "Skill"],
    script: [query, { tool: "Skill", input: { skill: "kit:where" } }, revoke, query],
  });
  expect(results[0]?.text).toContain("query us a,b");
  expect(received).toContain("In us, with");
  expect(results[2]?.isError).toBe(true);
  expect((await machine.claude()).init.servers.map(({ name }) => name)).toEqual([]);
});

test("a deny rule on a server still holds once it is adopted", async ({ rig }) => {
  const machine = await rig.machine();
  allowServers(machine);
  const db = { command: "node", args: [writeFile(join(rig.root, "db.cjs"), DB_SERVER)] };
  writeFile(join(machine.project, ".mcp.json"), JSON.stringify({ mcpServers: { db } }));
  async function expectRulesToHold(when: string) {
    for (const [rule, left] of [
      ["mcp__db__drop", ["mcp__db__query"]],
      ["mcp__db", []],
    ] as const) {
      writeFile(join(machine.project, ".claude/settings.json"), settingsOf({ deny: [rule] }));
      const { init, results } = await machine.claude({
        allow: ["mcp__db", "mcp__plugseal"],
        script: ["mcp__db__query", "mcp__db__drop", "mcp__plugseal__db__db__drop"].map(call),
      });
      expect(mcpTools(init.tools), `${rule} ${when}`).toEqual(left);
      expect(
        results.map(({ isError }) => isError),
        `${rule} ${when}`,
      ).toEqual([left.length === 0, true, true]);
    }
  }
  await expectRulesToHold("before");

  const plugseal = machine.plugseal<any>;
  const [{ id }] = (await plugseal("inventory")).items;
  const { digest } = await plugseal("adopt", id);
  await plugseal("adopt", id, "--accept", digest);
  const [boundary] = (await plugseal("show", "db")).boundaries;
  await plugseal("approve", "db", boundary.id, "--accept", boundary.hash);
  await plugseal("tools", "db", "db", "--accept", (await plugseal("tools", "db", "db")).hash);
  await expectRulesToHold("after");
});

test("Codex calls a plugin's server under the author's name, and has it once", async ({ rig }) => {
  const machine = await rig.machine();
  allowServers(machine);
  await machine.install(rig.plugin("kit", KIT));
  await machine.plugseal("link", "codex");
  const { turns, results } = await machine.codex({
    // Codex begins without a server that is still starting, unless it is required.
    args: [
      "--dangerously-bypass-approvals-and-sandbox",
      ...["db", "plugseal"].flatMap((name) => ["-c", `mcp_servers.${name}.required=true`]),
    ],
    script: [{ namespace: "mcp__db", ...call("query") }],
  });
  expect(mcpTools((turns[0] as any).tools.map(({ name = "" }) => name))).toEqual(["mcp__db"]);
  expect(results[0]?.text).toContain("query eu a,b");
});

for (const secret of [undefined, "hunter2"]) {
  test(`a hook gets the options, with ${secret ? "a secret that is in no file" : "no secret"}`, async ({
    rig,
  }) => {
    const machine = await rig.machine();
    machine.env.PLUGSEAL_VAULT_KEY = VAULT_KEY;
    const script =
      'printf "%s\\n" "$0" "$CLAUDE_PLUGIN_OPTION_REGION" $(printf %s "$CLAUDE_PLUGIN_OPTION_TOKEN" | wc -c) > options.txt';
    const hook = { type: "command", command: "sh", args: ["-c", script, REGION] };
    const userConfig = {
      region: option("string"),
      token: option("string", { sensitive: secret !== undefined }),
    };
    await machine.install(
      rig.plugin("kit", {
        ".claude-plugin/plugin.json": { name: "kit", userConfig },
        "hooks/hooks.json": { hooks: { SessionStart: [{ hooks: [hook] }] } },
      }),
    );
    await machine.plugseal("link", "claude");
    const region = "it's $(here)";
    await machine.plugseal("config", "set", "kit", "region", region);
    if (secret) {
      await machine.cli(["credentials", "set", "kit", "user_config", "token"], { input: secret });
    }
    await machine.claude();
    expect(readFileSync(join(machine.project, "options.txt"), "utf8")).toBe(
      `${region}\n${region}\n${secret?.length ?? 0}\n`,
    );
    const found = await machine.run(["grep", "-rl", "hunter2", machine.home, machine.project]);
    expect(found.stdout).toBe("");
  });
}

test("a server starts in the project, and shares its data folder with the hooks", async ({
  rig,
}) => {
  const report = `const fs = require("node:fs");
    fs.writeFileSync("data-of-server", fs.realpathSync(process.env.CLAUDE_PLUGIN_DATA));`;
  const hook = { type: "command", command: 'printf %s "$CLAUDE_PLUGIN_DATA" > data-of-hook' };
  const kit = rig.plugin("kit", {
    "db.cjs": report + DB_SERVER,
    ".mcp.json": { mcpServers: { db: DB } },
    "hooks/hooks.json": { hooks: { SessionStart: [{ hooks: [hook] }] } },
  });
  for (const { way, project } of await rig.claudeBothWays([kit], { prepare: allowServers })) {
    const read = (name: string) => readFileSync(join(project, name), "utf8");
    expect(read("data-of-server"), way).toBe(read("data-of-hook"));
  }
});
