import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { wat } from "../../electron/testing/wasm.ts";
import { test } from "../support/gateway.ts";
import { cliJson } from "../support/packages.ts";
import { expect, type Files, type Sandbox } from "../support/sandbox.ts";

const ECHO_MANIFEST = `plugin = { id = "echo", name = "Echo", version = "1.0.0" }
runtime = { kind = "node", entrypoint = "plugin.mjs" }
hooks = [
  { hook_type = "session_start", function = "start" },
  { hook_type = "tool_execute_before", function = "before", pattern = "say" },
  { hook_type = "tool_execute_after", function = "after" },
  { hook_type = "session_end", function = "end" },
]
[[tools]]
name = "say"
description = "Says it back."
input_schema = { type = "object", additionalProperties = false, properties = { text = { type = "string" } } }
`;

const ECHO = `import { appendFileSync } from "node:fs";
const noting = (name, answer = () => ({})) => (input, { cwd }) => {
  appendFileSync(cwd + "/diary", name + "\\n");
  return { data: answer(input) };
};
const exclaim = ({ tool, args }) => ({ input: { tool, args: { text: args.text + "!" } } });
export default {
  protocol: 1, init() {}, shutdown() {},
  tools: { say: noting("say", ({ text }) => text) },
  hooks: { start: noting("start"), before: noting("before", exclaim), after: noting("after"), end: noting("end") },
};`;

const GUARD_MANIFEST = `plugin = { id = "guard", name = "Guard", version = "1.0.0" }
hooks = [{ hook_type = "tool_execute_before", priority = 1 }]
`;

/** Denies whatever has a # in it. */
const GUARD = `(module
  (import "cortex" "read_input" (func $in (param i32 i32) (result i32)))
  (import "cortex" "set_result" (func $out (param i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "{\\"data\\":{}}")
  (data (i32.const 16) "{\\"data\\":{\\"decision\\":\\"deny\\",\\"reason\\":\\"No tags.\\"}}")
  (func (export "init") (export "shutdown") (result i32) i32.const 0)
  (func (export "hook_tool_execute_before") (result i32) (local $left i32)
    (local.set $left (call $in (i32.const 100) (i32.const 60000)))
    (loop $next
      (if (i32.eq (i32.load8_u offset=99 (local.get $left)) (i32.const 35))
        (then (return (call $out (i32.const 16) (i32.const 48)))))
      (br_if $next (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
    (call $out (i32.const 0) (i32.const 11))))`;

async function installWithHooks(sandbox: Sandbox, id: string, files: Files) {
  const source = sandbox.write(id, files);
  const { digest, boundaries } = await cliJson(sandbox, "review", source);
  const trust = "plugin.mjs" in files ? ["--trust-code"] : [];
  await cliJson(sandbox, "install", source, "--accept", digest, ...trust);
  for (const hook of boundaries.filter(({ kind }: any) => kind === "hook")) {
    await cliJson(sandbox, "approve", id, hook.id, "--accept", hook.hash);
  }
}

test("programs' hooks see each call once, from an agent, the gateway or run", {
  tag: "@slow",
}, async ({ sandbox, serve }) => {
  test.skip(process.platform === "win32", "It runs the registered command in sh.");
  await installWithHooks(sandbox, "echo", { "plugin.toml": ECHO_MANIFEST, "plugin.mjs": ECHO });
  const guard = { "plugin.toml": GUARD_MANIFEST, "plugin.wasm": await wat(GUARD) };
  await installWithHooks(sandbox, "guard", guard);
  await cliJson(sandbox, "link", "claude");

  const settings = readFileSync(join(sandbox.project, ".claude/settings.local.json"), "utf8");
  const send = (event: string, tool_name: string, tool_input: object) =>
    spawnSync("/bin/sh", ["-c", JSON.parse(settings).hooks[event][0].hooks[0].command], {
      env: sandbox.env,
      input: JSON.stringify({
        hook_event_name: event,
        cwd: sandbox.project,
        tool_name,
        tool_input,
      }),
      encoding: "utf8",
    });
  function takeDiary() {
    const text = readFileSync(join(sandbox.project, "diary"), "utf8");
    rmSync(join(sandbox.project, "diary"));
    return text.trim().replaceAll("\n", " ");
  }
  const silence = { status: 0, stdout: "", stderr: "" };

  expect(send("PreToolUse", "Bash", { command: "ls" })).toMatchObject(silence);
  expect(send("PreToolUse", "Bash", { command: "ls #1" })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(
      '"deny","permissionDecisionReason":"The hook tool_execute_before of guard: No tags."',
    ),
  });

  for (const generation of ["new", "old"] as const) {
    const questions: string[] = [];
    const answer = (question: string) => questions.push(question) > 0;
    const { client, call } = await serve({ generation, answer });
    const input = { text: "hi" };
    expect(send("PreToolUse", "mcp__plugseal__echo__say", input)).toMatchObject(silence);
    expect(await call("echo__say", input)).toEqual({ text: "hi!", isError: false });
    expect(send("PostToolUse", "mcp__plugseal__echo__say", input)).toMatchObject(silence);
    expect(await call("echo__say", { text: "#1" })).toMatchObject({
      text: expect.stringContaining("No tags."),
      isError: true,
    });
    expect(questions).toEqual([expect.stringContaining('"hi!"')]);
    await client.close();
    expect(takeDiary()).toBe("start before say after end");
  }

  const ran = await cliJson(sandbox, "run", "echo", "--tool", "say", "--input", '{"text":"hi"}');
  expect(ran.result.data).toBe("hi!");
  expect(takeDiary()).toBe("start before say after end");
});
