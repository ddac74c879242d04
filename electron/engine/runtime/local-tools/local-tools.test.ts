import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import {
  approveInKit,
  editKit,
  enableKit,
  installKit,
  kitFolder,
  kitStates,
} from "../../../testing/local-tools.ts";
import { outerPid } from "../../../testing/outer-pid.ts";
import { startRuntime } from "../../../testing/programs.ts";
import { writeFiles } from "../../../testing/scratch.ts";
import { isRunning } from "../../../testing/servers/plugins.ts";
import { refusal, scratchWorkspace } from "../../../testing/workspace.ts";
import { revokeBoundary } from "../../api/disable.ts";
import { select, unselect } from "../../api/select.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readLedger } from "../../state/ledger.ts";
import { sealedPath } from "../../state/store.ts";
import { Tools } from "../gateway/tools.ts";
import { localToolCall } from "../providers/local-tool.ts";
import { Runtime } from "../runtime.ts";

const KIT = { kind: "plugin", id: "kit" } as const;
const HELLO = { tools: { hello: { code: 'console.log("Hello")' } } };

function callerIn(workspace: Workspace) {
  const { runtime } = startRuntime(workspace);
  return async (tool: string, input = {}, signal?: AbortSignal) => {
    const prepare = () => localToolCall(KIT, tool)(runtime, input);
    const { content, isError } = await runtime.perform(prepare, async () => undefined, signal);
    return { text: (content[0] as { text: string }).text, isError };
  };
}

function sealedFolder(workspace: Workspace) {
  return sealedPath(workspace.home, [...readLedger(workspace).records.values()][0]!.approval!);
}

test("a tool gets whole arguments, its declared variables and its own files, and nothing else", async () => {
  vi.stubEnv("KIT_WANTED", "yes");
  vi.stubEnv("KIT_OTHER", "no");
  const project = scratchWorkspace();
  const inputs = [
    { name: "text", type: "string" },
    { name: "path", type: "path" },
    { name: "count", type: "integer" },
    { name: "loud", type: "boolean" },
    { name: "note", type: "string", required: false },
  ];
  const code = `import fs from "node:fs";
    console.log(JSON.stringify([process.argv.slice(2), process.env, fs.readdirSync(".")]));
    fs.writeFileSync("litter", "");`;
  const argv = ["--text", ...inputs.map(({ name }) => `\${input.${name}}`)];
  const look = { code, inputs, argv, env: ["KIT_WANTED", "KIT_UNSET"], files: ["rules.json"] };
  await installKit(project, { tools: { look }, files: { "rules.json": "{}", "README.md": "Hi" } });
  const call = callerIn(project);
  const input = { text: "a b; $(echo c) '*'", path: "src/../a.txt", count: -3, loud: false };

  await call("look", input);
  const [args, env, files] = JSON.parse((await call("look", input)).text);
  expect(args).toEqual(["--text", input.text, join(project.root, "a.txt"), "-3", "false", ""]);
  expect(Object.keys(env).filter((name) => !/^(__CF|PWD$)/.test(name))).toEqual(["KIT_WANTED"]);
  expect(files).toEqual(["look.mjs", "rules.json"]);
  expect(readdirSync(join(project.home, "runs"))).toEqual([]);

  for (const wrong of [
    { count: 1.5 },
    { loud: "no" },
    { more: 1 },
    { text: "\0" },
    { path: undefined },
  ]) {
    expect((await refusal(call("look", { ...input, ...wrong }))).code).toBe("invalid-input");
  }
  const long = { ...input, text: "x".repeat(1024 * 1024 + 1) };
  expect((await refusal(call("look", long))).code).toBe("limit-exceeded");
});

test.skipIf(process.platform === "win32")(
  "an executable runs, and its failure is explained",
  async () => {
    const project = scratchWorkspace();
    const files = { "fail.sh": "#!/bin/sh\necho out; echo why >&2; exit 3\n" };
    const folder = kitFolder({
      tools: { fail: { runtime: "executable", entry: "fail.sh" } },
      files,
    });
    chmodSync(join(folder, "fail.sh"), 0o755);
    await installKit(project, folder);
    const text = "It exited with code 3.\nout\nwhy";
    expect(await callerIn(project)("fail")).toEqual({ text, isError: true });
  },
);

test("a flood is cut off, and cancelling ends what the tool started", async () => {
  const project = scratchWorkspace();
  const flood = { code: 'process.stdout.write("x".repeat(4 * 1024 * 1024 + 1))' };
  const mark = join(project.root, "pid");
  const code = `import { spawn } from "node:child_process"; import fs from "node:fs";
    const { pid } = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]);
    fs.writeFileSync(${JSON.stringify(mark)}, String(pid));`;
  await installKit(project, { tools: { flood, linger: { code } } });
  const call = callerIn(project);
  expect((await refusal(call("flood"))).message).toBe("It printed more than 4 MiB.");

  const cancel = new AbortController();
  const ended = refusal(call("linger", {}, cancel.signal));
  await vi.waitUntil(() => existsSync(mark) && readFileSync(mark, "utf8"), { timeout: 10_000 });
  const pid = outerPid(Number(readFileSync(mark, "utf8")), project.home);
  cancel.abort();
  expect((await ended).code).toBe("cancelled");
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false), { timeout: 10_000 });
});

test("an approval outlives a README edit, and ends with a change to the contract", async () => {
  const project = scratchWorkspace();
  await installKit(project, { ...HELLO, hooks: { hello: {} } }, []);
  const call = callerIn(project);
  expect(await kitStates(project)).toEqual(["pending_approval", "tool_unavailable"]);
  expect((await refusal(call("hello"))).code).toBe("approval-required");
  expect((await refusal(approveInKit(project, "hook:hello"))).code).toBe("requirement-unmet");

  await approveInKit(project, "tool:hello");
  expect(await kitStates(project)).toEqual(["ready", "pending_approval"]);
  expect((await call("hello")).text).toBe("Hello");
  await approveInKit(project, "hook:hello");

  await unselect(project, "kit");
  expect(await kitStates(project)).toEqual(["dormant", "tool_unavailable"]);
  await select(project, "kit");

  editKit(project, { "README.md": "New" });
  expect(await kitStates(project)).toEqual(["dormant", "tool_unavailable"]);
  expect((await refusal(call("hello"))).message).toContain("changed");
  await enableKit(project);
  expect(await kitStates(project)).toEqual(["ready", "ready"]);

  editKit(project, { "hello.mjs": 'console.log("Other")' });
  await enableKit(project);
  expect(await kitStates(project)).toEqual(["hash_drift", "tool_unavailable"]);
  await approveInKit(project, "tool:hello");
  expect(await kitStates(project)).toEqual(["ready", "hash_drift"]);
  await revokeBoundary(project, "kit", "tool:hello");
  expect(await kitStates(project)).toEqual(["revoked", "tool_unavailable"]);
});

test("a damaged sealed copy does not run, also for a caller that read it when it was whole", async () => {
  const project = scratchWorkspace();
  await installKit(project, HELLO);
  const call = callerIn(project);
  await call("hello");
  const script = join(sealedFolder(project), "plugins/kit/hello.mjs");
  chmodSync(script, 0o644);
  writeFileSync(script, 'console.log("Other")');
  expect((await refusal(call("hello"))).message).toContain("damaged");
  expect(await kitStates(project)).toEqual(["audit_failure"]);
  rmSync(sealedFolder(project), { recursive: true });
  expect(await kitStates(project)).toEqual(["approved_not_staged"]);
  await enableKit(project);
  expect((await call("hello")).text).toBe("Hello");
});

test("a tool that cannot run on this machine says why", async () => {
  const project = scratchWorkspace();
  const platforms = [process.platform === "linux" ? "macos" : "linux"];
  await installKit(project, { tools: { far: { platforms }, snake: { runtime: "python" } } });
  vi.stubEnv("PATH", project.root);
  expect(await kitStates(project)).toEqual(["platform_mismatch", "runtime_missing"]);
  expect((await refusal(callerIn(project)("snake"))).hint).toContain("python3");
});

test("the gateway lists a tool once its plugin is whole, and the rules decide an agent's call", async () => {
  const project = scratchWorkspace();
  const tools = { ...HELLO.tools, needed: { availability: "required" }, spare: {} };
  await installKit(project, { tools }, ["tool:hello"]);
  const runtime = new Runtime(project, { servesAgent: true });
  const events = { onChange() {}, warn() {} };
  const gateway = new Tools(runtime, events);
  const names = async () => (await gateway.list()).map(({ name }) => name);
  const call = (name: string, answer?: boolean) =>
    runtime.perform(
      () => gateway.prepare(name, {}),
      async () => answer,
    );
  try {
    expect(await names()).toEqual([]);
    expect((await refusal(call("kit__hello", true))).message).toContain("the tool needed");
    await approveInKit(project, "tool:needed");
    expect(await names()).toEqual(["kit__hello", "kit__needed"]);
    expect((await refusal(call("kit__spare", true))).code).toBe("approval-required");
    expect((await refusal(call("kit__hello"))).code).toBe("needs-approval");
    expect((await call("kit__hello", true)).content).toEqual([{ type: "text", text: "Hello" }]);
    writeFiles(project.home, { "config.toml": '[permission.mcp]\n"kit__hello" = "deny"\n' });
    expect((await refusal(call("kit__hello", true))).message).toContain("kit__hello is denied by");
  } finally {
    await runtime.close();
  }
});
