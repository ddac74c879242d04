import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Client } from "@modelcontextprotocol/client";
import { CLI, ROOT } from "../paths.ts";
import type { Benchmark, Contender, Pair } from "./benchmark.ts";
import { connect } from "./client.ts";
import { type Project, scratchProject } from "./project.ts";

const EVERYTHING = join(ROOT, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");
const SERVER_ARGS = [EVERYTHING, "stdio"];
const FLOOR = join(import.meta.dirname, "relay-floor.cjs");

export const gateway: Benchmark = {
  target: { extraMs: 0.6 },
  rounds: 1001,
  async prepare(folder: string): Promise<Pair> {
    const project = scratchProject(folder);
    allowServer(project, join(folder, "everything"));
    const gated = await connect(project, [CLI, "serve"]);
    const direct = await connect(project, SERVER_ARGS);
    const piped = await connect(project, [FLOOR, ...SERVER_ARGS]);
    return {
      subject: echo("An allowed call through the gateway", gated, "everything__main__echo"),
      baseline: echo("The same call, directly", direct, "echo"),
      floor: echo("a bare relay that reads each message", piped, "echo"),
      finish: () => Promise.all([gated, direct, piped].map((client) => client.close())),
    };
  },
};

/** With a secret, so that redaction is part of what is timed. */
function allowServer({ plugseal, env }: Project, source: string): void {
  const server = { command: process.execPath, args: SERVER_ARGS, env: { TOKEN: `\${TOKEN}` } };
  mkdirSync(join(source, ".claude-plugin"), { recursive: true });
  writeFileSync(join(source, ".claude-plugin/plugin.json"), '{"name":"everything"}');
  writeFileSync(join(source, ".mcp.json"), JSON.stringify({ main: server }));
  env.PLUGSEAL_VAULT_KEY = randomBytes(32).toString("base64");

  const { digest, boundaries } = JSON.parse(plugseal(["review", source, "--json"]));
  plugseal(["install", source, "--accept", digest]);
  plugseal(["approve", "everything", "mcp:main", "--accept", boundaries[0].hash]);
  plugseal(["credentials", "set", "everything", "main", "TOKEN"], randomBytes(20).toString("hex"));
  const { hash } = JSON.parse(plugseal(["tools", "everything", "main", "--json"]));
  plugseal(["tools", "everything", "main", "--accept", hash]);
  writeFileSync(join(env.PLUGSEAL_HOME ?? "", "config.toml"), '[permission.mcp]\nmain = "allow"\n');
}

function echo(label: string, client: Client, name: string): Contender {
  return {
    label,
    async run(): Promise<void> {
      const result = await client.callTool({ name, arguments: { message: "hello" } });
      assert.deepEqual(result.content, [{ type: "text", text: "Echo: hello" }]);
    },
  };
}
