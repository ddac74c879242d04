import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@modelcontextprotocol/client";
import type { GuestRequest } from "../../electron/engine/runtime/programs/guest.ts";
import { startSandbox } from "../../electron/engine/runtime/wasm/start.ts";
import { wat } from "../../electron/testing/wasm.ts";
import type { Program, SandboxedProgram } from "../../shared/program.ts";
import { CLI } from "../paths.ts";
import type { Benchmark, Pair } from "./benchmark.ts";
import { connect } from "./client.ts";
import { type Project, scratchProject } from "./project.ts";

const MANIFEST = `
commands = [{ name = "sum", description = "Answers" }, { name = "trap", description = "Fails" }]
[plugin]
id = "tally"
name = "Tally"
version = "1.0.0"
`;

const MODULE = `(module
  (import "cortex" "set_result" (func $answer (param i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "{\\22data\\22:7}")
  (func (export "init") (export "shutdown") (result i32) i32.const 0)
  (func (export "cmd_sum") (result i32) (call $answer (i32.const 0) (i32.const 10)))
  (func (export "cmd_trap") (result i32) unreachable))`;

const PROGRAM: SandboxedProgram & Program = {
  type: "wasm",
  entry: "plugin.wasm",
  memoryPages: 256,
  timeoutMs: 30_000,
  wasi: [],
  mayNotify: false,
};

const SUM: GuestRequest = {
  method: "command",
  handler: "cmd_sum",
  input: [],
  context: {
    session_id: null,
    message_id: null,
    agent: null,
    model: null,
    plugin_id: "tally",
    cwd: "/",
    extra: {},
  },
};

/** Long enough for a failed guest to be gone, so that its end is not timed with the next start. */
const SETTLE_MS = 100;

export const sandboxWarm: Benchmark = {
  target: { ms: 1 },
  rounds: 1001,
  async prepare(folder: string): Promise<Pair> {
    const project = scratchProject(folder);
    const client = await serveTally(project, join(folder, "tally"));
    const guest = await startSandbox(await wat(MODULE), PROGRAM, console.log, "tally");
    return {
      subject: {
        label: "A call of a running sandbox",
        run: async () => assert.equal((await guest.call(SUM)).data, 7),
      },
      baseline: { label: "The same call through the gateway", run: () => sum(client) },
      finish: () => Promise.all([guest.stop(), client.close()]),
    };
  },
};

export const sandboxCold: Benchmark = {
  target: { ratio: 3 },
  rounds: 41,
  async prepare(folder: string): Promise<Pair> {
    const project = scratchProject(folder);
    const client = await serveTally(project, join(folder, "tally"));
    return {
      subject: {
        label: "A call through the gateway that starts the sandbox",
        reset: () => endGuest(client),
        run: () => sum(client),
      },
      baseline: { label: "node -e 0", run: () => project.node(["-e", "0"]) },
      finish: () => client.close(),
    };
  },
};

async function serveTally(project: Project, source: string): Promise<Client> {
  mkdirSync(source);
  writeFileSync(join(source, "plugin.toml"), MANIFEST);
  writeFileSync(join(source, "plugin.wasm"), await wat(MODULE));
  const { digest } = JSON.parse(project.plugseal(["review", source, "--json"]));
  project.plugseal(["install", source, "--accept", digest]);
  return connect(project, [CLI, "serve"]);
}

async function sum(client: Client): Promise<void> {
  const result = await client.callTool({ name: "tally__sum", arguments: {} });
  assert.deepEqual(result.content, [{ type: "text", text: "7" }]);
}

async function endGuest(client: Client): Promise<void> {
  const { content } = await client.callTool({ name: "tally__trap", arguments: {} });
  assert.match(JSON.stringify(content), /program-failed/);
  await sleep(SETTLE_MS);
}
