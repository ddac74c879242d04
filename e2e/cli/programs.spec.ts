import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { wat } from "../../electron/testing/wasm.ts";
import { approveBoundaries, test, writeRules } from "../support/gateway.ts";
import { install } from "../support/packages.ts";
import { expect, type Sandbox } from "../support/sandbox.ts";

const CALLABLES = `
[[commands]]
name = "say"
description = "Says"
aliases = ["s"]
args = [{ name = "n", required = true, arg_type = "integer" }, { name = "unit", default = "kg" }]
[[commands]]
name = "crash"
description = "Fails"
hidden = true
[[tools]]
name = "echo"
description = "Echoes"
input_schema = { type = "object", additionalProperties = false, properties = { text = { type = "string" } } }
[config.step]
description = "Step"
type = "number"
default = 4
`;

// Its data is the whole request that it was sent.
const MIRROR = `(module
  (import "cortex" "read_input" (func $read (param i32 i32) (result i32)))
  (import "cortex" "set_result" (func $set (param i32 i32) (result i32)))
  (memory (export "memory") 1) (data (i32.const 0) "{\\22data\\22:")
  (func (export "init") (export "shutdown") (result i32) i32.const 0)
  (func (export "cmd_crash") (result i32) unreachable)
  (func (export "cmd_say") (export "tool_echo") (result i32) (local $end i32)
    (local.set $end (i32.add (i32.const 8) (call $read (i32.const 8) (i32.const 60000))))
    (i32.store8 (local.get $end) (i32.const 125))
    (call $set (i32.const 0) (i32.add (local.get $end) (i32.const 1)))))`;

const NATIVE = `export default {
  protocol: 1, init() {}, shutdown() {},
  commands: {
    say(words) {
      console.log("thinking");
      return { data: words.join(" "), notifications: [{ level: "info", message: "Said." }] };
    },
    crash() { throw new Error("No luck."); },
  },
  tools: { echo: (input) => ({ data: input }) },
};`;

function manifest(id: string, runtime = "") {
  const plugin = `[plugin]\nid = "${id}"\nname = "${id}"\nversion = "1.0.0"\n`;
  return `permissions = ["notifications"]\n${plugin}${runtime}${CALLABLES}`;
}

async function installMirror(sandbox: Sandbox) {
  const files = { "plugin.toml": manifest("mirror"), "plugin.wasm": await wat(MIRROR) };
  await install(sandbox, sandbox.write("mirror", files));
}

async function installNative(sandbox: Sandbox) {
  const toml = manifest("native", '[runtime]\nkind = "node"\nentrypoint = "plugin.mjs"\n');
  await install(sandbox, sandbox.write("native", { "plugin.toml": toml, "plugin.mjs": NATIVE }));
}

test("run takes a command or a tool, and checks the arguments", async ({ sandbox }) => {
  await installMirror(sandbox);
  const run = (...args: string[]) => sandbox.cli("run", "mirror", "--json", ...args);
  const failure = async (...args: string[]) => {
    const { code, json } = await run(...args);
    expect(json.success).toBe(false);
    return `${code} ${json.error.code}: ${json.error.message}`;
  };

  expect((await run("S", "--", "-3")).json).toEqual({
    success: true,
    result: {
      data: {
        protocol: 1,
        input: ["-3", "kg"],
        context: expect.objectContaining({ cwd: sandbox.project, extra: { config: { step: 4 } } }),
      },
      notifications: [],
    },
  });
  expect((await run("--tool", "echo")).json.result.data.input).toEqual({});
  expect(await failure("say", "--tool", "echo")).toMatch(/^2 usage/);
  expect(await failure("--tool", "echo", "--input", '{"text":1}')).toMatch(
    /^1 invalid-input: Tool arguments do not match schema/,
  );
  expect(await failure("crash")).toMatch(/^1 program-failed/);

  appendFileSync(join(sandbox.project, ".codeagent/plugins/mirror/plugin.toml"), "# edited\n");
  expect(await failure("say", "1")).toMatch(/^1 approval-required: mirror is changed/);
  const journal = readFileSync(join(sandbox.plugsealHome, "audit/events.jsonl"), "utf8");
  expect(journal).toContain("approval-required");
});

test("the gateway offers commands and tools, and outlives a trap", async ({ sandbox, serve }) => {
  await installMirror(sandbox);
  const { toolNames, call } = await serve();
  const inputOf = async (name: string, input: object) =>
    JSON.parse((await call(name, input)).text).input;

  expect(await toolNames()).toEqual(["mirror__say", "mirror__echo"]);
  expect(await inputOf("mirror__say", { n: 2 })).toEqual(["2", "kg"]);
  expect((await call("mirror__say", {})).text).toContain("Tool arguments do not match schema");
  expect(await call("mirror__crash")).toEqual({
    isError: true,
    text: expect.stringContaining("program-failed"),
  });
  expect(await inputOf("mirror__echo", { text: "é" })).toEqual({ text: "é" });

  writeRules(sandbox, '[permission.mcp]\nmirror__echo = "deny"\n');
  expect((await call("mirror__echo")).text).toContain("(denied)");
});

test("native code waits for its boundary, and an agent's call of it asks", async ({
  sandbox,
  serve,
}) => {
  await installNative(sandbox);
  const questions: string[] = [];
  const { toolNames, call } = await serve({ answer: (text) => questions.push(text) === 1 });
  expect(await toolNames()).toEqual([]);
  expect((await call("native__echo")).text).toContain("is not approved");

  await approveBoundaries(sandbox, "native");
  expect(await toolNames()).toEqual(["native__say", "native__echo"]);
  expect(await call("native__say", { n: 1 })).toEqual({
    isError: false,
    text: "1 kg\n[info] Said.",
  });
  expect((await call("native__echo")).text).toContain("(declined)");
  expect(questions).toHaveLength(2);

  const { code, stdout, stderr } = await sandbox.cli("run", "native", "say", "5", "g");
  expect([code, stdout]).toEqual([0, "5 g\n"]);
  expect(stderr.trim().split("\n").sort()).toEqual(["[info] Said.", "[native] thinking"]);
});
