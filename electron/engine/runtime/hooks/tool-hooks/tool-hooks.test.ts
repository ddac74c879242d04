import { expect, test } from "vitest";
import type { HookEffect } from "../../../../../shared/local-tool.ts";
import { denialIn } from "../../../../testing/denial.ts";
import { approveInKit, editKit, installKit, type Kit } from "../../../../testing/local-tools.ts";
import { filesPlugin } from "../../../../testing/plugin.ts";
import { startRuntime } from "../../../../testing/programs.ts";
import { writeFiles } from "../../../../testing/scratch.ts";
import { install, refusal, scratchWorkspace } from "../../../../testing/workspace.ts";
import { revokeBoundary } from "../../../api/disable.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { hookRegistrations } from "../../../delivery/hook-entries.ts";
import { aliasCall } from "../../providers/built-in.ts";
import { handleEvent } from "../handle.ts";
import { replyVerdict } from "./reply.ts";

/** `say` is an expression over `event`, its text `raw`, and `args`. */
type Spec = { say: string; tool?: Record<string, unknown> } & Record<string, unknown>;

const AFTER = { phase: "after", failure_policy: "report" };
const POST = { hook_event_name: "PostToolUse", tool_response: "secret" };
const DENY = '{ kind: "deny", reason: "No." }';

async function projectWith(specs: Record<string, Spec>) {
  const kit: Required<Kit> = { tools: {}, hooks: {}, files: {} };
  for (const [id, { say, tool, ...hook }] of Object.entries(specs)) {
    const code = `import fs from "node:fs";
      const raw = fs.readFileSync(0, "utf8"), event = JSON.parse(raw), args = process.argv.slice(2);
      console.error("private"); console.log(JSON.stringify(${say}));`;
    kit.tools[id] = { code, ...tool };
    kit.hooks[id] = hook;
  }
  const project = scratchWorkspace();
  await installKit(project, kit);
  return project;
}

function eventText(workspace: Workspace, fields = {}) {
  const tool_input = { command: "ls", description: "Lists." };
  const usual = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input };
  return JSON.stringify({ ...usual, cwd: workspace.root, ...fields }, null, 1);
}

async function send(workspace: Workspace, fields = {}, agent = "claude") {
  const read = () => Buffer.from(eventText(workspace, fields));
  const answer = await handleEvent({ agent, read, workspace: () => workspace });
  const { systemMessage, hookSpecificOutput } = JSON.parse(answer?.stdout || "{}");
  const denial = denialIn(answer?.stdout);
  return { denial, systemMessage, ...(denial === undefined && hookSpecificOutput) };
}

test("a handler gets its bindings and the event as it was sent, for the tools that it names", async () => {
  const fields = { cwd: "session.cwd", kind: "actor.kind", who: "actor.id", id: "tool.call_id" };
  const names = Object.keys(fields);
  const project = await projectWith({
    tell: {
      say: '{ kind: "add_context", context: JSON.stringify([args, raw]) }',
      effect: "add_context",
      failure_policy: "report",
      matcher: { tool_names: ["Bash"] },
      bindings: Object.entries(fields).map(([input, field]) => ({ input, field })),
      tool: {
        argv: names.map((name) => `\${input.${name}}`),
        inputs: names.map((name) => ({
          name,
          type: name === "cwd" ? "path" : "string",
          required: name !== "who",
        })),
      },
    },
  });
  const call = { tool_use_id: "c 1" };
  expect(JSON.parse((await send(project, call)).additionalContext)).toEqual([
    [project.root, "root", "", "c 1"],
    eventText(project, call),
  ]);
  const ofHelper = await send(project, { ...call, agent_id: "a" }, "codex");
  expect(JSON.parse(ofHelper.additionalContext)[0]).toEqual([project.root, "subagent", "a", "c 1"]);
  expect(await send(project, { ...call, tool_name: "Bashful" })).toEqual({});
  expect((await send(project)).systemMessage).toContain("required hook event field is unavailable");
  expect((await send(project, { ...call, cwd: `${project.root}/a/..` })).systemMessage).toContain(
    "failed validation or execution",
  );
});

test("each subject has its event, and an allow grants nothing", async () => {
  const project = await projectWith({
    yes: { say: '{ kind: "allow" }' },
    prompt: { say: DENY, subject: "user_prompt" },
    more: {
      say: '{ kind: "continue_workflow", reason: "Run the tests." }',
      subject: "workflow",
      phase: "completion_attempt",
      effect: "continue_workflow",
    },
    end: {
      say: DENY,
      subject: "session",
      phase: "end",
      effect: "observe",
      failure_policy: "report",
    },
    hide: {
      say: '{ kind: "replace_output", output: "hidden" }',
      effect: "replace_output",
      ...AFTER,
    },
  });
  expect(hookRegistrations(project, "claude").map(({ event }) => event)).toEqual([
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "Stop",
    "SessionEnd",
  ]);
  expect(await send(project)).toEqual({});
  expect((await send(project, { hook_event_name: "UserPromptSubmit" })).denial).toBe(
    "The hook prompt of kit: No.",
  );
  const stop = (stop_hook_active: boolean) =>
    send(project, { hook_event_name: "Stop", stop_hook_active });
  expect((await stop(false)).denial).toContain("Run the tests.");
  expect((await stop(true)).denial).toBeUndefined();
  expect((await send(project, { hook_event_name: "SessionEnd" })).systemMessage).toContain(
    "malformed output",
  );
  expect((await send(project, POST)).updatedToolOutput).toBe("hidden");
  expect(await send(project, POST, "codex")).toEqual({});
});

test("the policy decides what a failure does, and standard error goes nowhere", async () => {
  const only = (name: string) => ({ matcher: { tool_names: [name] } });
  const project = await projectWith({
    slow: {
      say: "await new Promise(() => setInterval(() => {}, 1000))",
      timeout_ms: 100,
      ...only("Slow"),
    },
    closed: { say: "process.exit(2)", ...only("Closed") },
    open: { say: "process.exit(2)", failure_policy: "fail_open", ...only("Open") },
    told: {
      say: "[]",
      failure_policy: "report",
      error_visibility: "model_and_user",
      ...only("Told"),
    },
  });
  const answers = [];
  for (const tool_name of ["Slow", "Closed", "Open", "Told"]) {
    answers.push(await send(project, { tool_name }));
  }
  const [slow, closed, open, told] = answers;
  expect(slow.denial).toContain("hook handler timed out");
  expect(closed.denial).toContain("hook handler exited unsuccessfully");
  expect(open).toEqual({ systemMessage: expect.stringContaining("exited unsuccessfully") });
  expect(told.denial).toBeUndefined();
  expect(told.additionalContext).toContain("hook handler returned malformed output");
  expect(JSON.stringify(answers)).not.toContain("private");
});

test.each<[HookEffect, string]>([
  ["allow_deny", ""],
  ["allow_deny", '{"kind":"deny"}'],
  ["allow_deny", '{"kind":"allow","reason":"x"}'],
  ["allow_deny", '{"kind":"allow"}{"kind":"allow"}'],
  ["allow_deny", '{"kind":"rewrite_input","input":{}}'],
  ["observe", '{"kind":"deny","reason":"x"}'],
  ["observe", '{"kind":"constructor"}'],
  ["rewrite_input", '{"kind":"rewrite_input","input":[]}'],
  ["add_context", JSON.stringify({ kind: "add_context", context: "é".repeat(8193) })],
])("a hook that may %s cannot give answer %#", (effect, stdout) => {
  expect(() => replyVerdict(effect, { code: 0, stdout, stderr: "" })).toThrow("malformed output");
});

test("a guard blocks once its tool is revoked or its plugin changes, unless it is fail-open", async () => {
  const project = await projectWith({ guard: { say: '{ kind: "abstain" }' } });
  await revokeBoundary(project, "kit", "tool:guard");
  expect((await send(project)).denial).toContain("The tool guard of kit is not approved.");
  await approveInKit(project, "tool:guard");
  expect(await send(project)).toEqual({});
  editKit(project, { "README.md": "New" });
  expect((await send(project)).denial).toContain("Plugin is not active");

  const lenient = await projectWith({ guard: { say: DENY } });
  await approveInKit(lenient, "hook:guard", true);
  await revokeBoundary(lenient, "kit", "tool:guard");
  expect(await send(lenient)).toEqual({ systemMessage: expect.stringContaining("not approved") });
});

test("all hooks judge the original event, a denial beats a rewrite, and rewrites must agree", async () => {
  const rewrite = (command: string, ...tool_names: string[]) => ({
    say: `{ kind: "rewrite_input", input: { command: event.tool_input.command + "${command}" } }`,
    effect: "rewrite_input",
    matcher: { tool_names },
  });
  const deny = {
    say: '{ kind: "deny", reason: event.tool_input.command }',
    matcher: { tool_names: ["Denied"] },
  };
  const project = await projectWith({
    z: deny,
    y: deny,
    a: rewrite(" -a"),
    b: rewrite(" -a", "Bash"),
    c: rewrite(" -l", "Torn"),
  });
  const agreed = await send(project);
  expect([agreed.permissionDecision, agreed.updatedInput]).toEqual(["ask", { command: "ls -a" }]);
  expect((await send(project, { tool_name: "Other" }, "codex")).denial).toContain(
    '{"command":"ls -a"}',
  );
  expect((await send(project, { tool_name: "Denied" })).denial).toBe(
    "The hook y of kit: ls\nThe hook z of kit: ls",
  );
  expect((await send(project, { tool_name: "Torn" })).denial).toContain("in different ways");
});

test("in the gateway, permission is decided on the rewritten input, and the result is amended", async () => {
  const matcher = { tool_names: ["Read"] };
  const project = await projectWith({
    aim: {
      say: '{ kind: "rewrite_input", input: { path: event.tool_input.path + ".txt" } }',
      effect: "rewrite_input",
      matcher,
    },
    note: {
      say: '{ kind: "add_context", context: event.tool_name + " in " + event.cwd }',
      effect: "add_context",
      matcher,
      ...AFTER,
    },
    shout: {
      say: '{ kind: "replace_output", output: event.tool_response.toUpperCase() }',
      effect: "replace_output",
      ...AFTER,
    },
  });
  await install(project, filesPlugin());
  writeFiles(project.root, { "a.txt": "Alpha", "b.txt": "Beta" });
  writeFiles(project.home, { "config.toml": '[permission.read]\n"b.txt" = "deny"\n' });
  const { runtime } = startRuntime(project);
  const read = (path: string) =>
    runtime.perform(
      () => aliasCall({ kind: "plugin", id: "files" }, "get")(runtime, { path }),
      async () => undefined,
    );

  expect((await read("a")).content).toEqual([
    { type: "text", text: expect.stringContaining("ALPHA") },
    { type: "text", text: `Read in ${project.root}` },
  ]);
  expect((await refusal(read("b"))).message).toContain("Reading b.txt is denied");
});
