import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { mirrorServer, talkTo } from "../../scripts/agents/packages.ts";
import { ALLOW_SERVERS, DB_SERVER, VAULT_KEY } from "../support/db-plugin.ts";
import { CLI } from "../support/sandbox.ts";
import { expect, test, writeFile } from "./rig.ts";

test("Claude Code calls a pasted server under its own name", async ({ rig }) => {
  const machine = await rig.machine();
  const plugseal = machine.plugseal<any>;
  writeFile(join(machine.plugsealHome, "config.toml"), ALLOW_SERVERS);
  machine.env.CLAUDE_CODE_MCP_STARTUP_WAIT_MS = "30000";
  writeFile(join(machine.project, "db.cjs"), DB_SERVER);
  const pasted = "claude mcp add db -- node db.cjs eu";

  const { digest, boundaries } = await plugseal("mcp", "add", pasted);
  await plugseal("mcp", "add", pasted, "--accept", digest);
  await plugseal("approve", "db", boundaries[0].id, "--accept", boundaries[0].hash);
  await plugseal("tools", "db", "db", "--accept", (await plugseal("tools", "db", "db")).hash);
  await plugseal("link", "claude");
  const { results } = await machine.claude({
    allow: ["mcp__db"],
    script: [{ tool: "mcp__db__query", input: {} }],
  });
  expect(results[0]?.text).toContain("query eu");
});

test("context7's line with --api-key works sealed, with the key in no argument list", async ({
  rig,
}) => {
  test.slow();
  const machine = await rig.machine();
  const plugseal = machine.plugseal<any>;
  machine.env.PLUGSEAL_VAULT_KEY = VAULT_KEY;
  await mirrorServer(machine, "context7");
  const key = `ctx7sk-${randomUUID()}`;
  const pasted = `claude mcp add context7 -- npx -y @upstash/context7-mcp --api-key ${key}`;
  const { digest, boundaries } = await plugseal("mcp", "add", pasted);
  await plugseal("mcp", "add", pasted, "--accept", digest);
  await plugseal("approve", "context7", boundaries[0].id, "--accept", boundaries[0].hash);
  const { hash } = await plugseal("tools", "context7", "context7");
  await plugseal("tools", "context7", "context7", "--accept", hash);

  const relay = [process.execPath, CLI, "serve", "context7", "context7"];
  const { value, ended } = await talkTo(machine, relay, async (client) => {
    expect((await client.listTools()).tools).not.toEqual([]);
    return execFileSync("ps", ["-Aww", "-o", "args="], { encoding: "utf8" });
  });
  await ended;
  expect(value.includes("@upstash/context7-mcp/dist/index.js")).toBe(true);
  expect(value.includes(key)).toBe(false);
});
