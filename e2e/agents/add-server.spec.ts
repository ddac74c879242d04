import { join } from "node:path";
import { ALLOW_SERVERS, DB_SERVER } from "../support/db-plugin.ts";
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
