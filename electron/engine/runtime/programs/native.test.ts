import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { hintText } from "../../../../shared/hint.ts";
import { outerPid } from "../../../testing/outer-pid.ts";
import { installProgram, startRuntime } from "../../../testing/programs.ts";
import { isRunning } from "../../../testing/servers/plugins.ts";
import { refusal, scratchWorkspace } from "../../../testing/workspace.ts";
import { revokeBoundary } from "../../api/disable.ts";

const LIFE = "protocol: 1, init() {}, shutdown() {}";

/** Its one command, `sum`, does what its first word names. */
const VERSATILE = `
import { spawn } from "node:child_process";
import { getHeapStatistics } from "node:v8";
import { word } from "./lib/word.mjs";
let calls = 0;
const acts = {
  count: () => ({ data: ++calls }),
  describe: async (context) => {
    console.log(JSON.stringify({ id: 3, result: { data: "printed" } }));
    const heap = getHeapStatistics().heap_size_limit;
    return { data: { word, context, heap, cwd: process.cwd(), env: { ...process.env } } };
  },
  fork: () => {
    const child = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]);
    return { data: [process.pid, child.pid] };
  },
  throw: () => { throw new Error("no\\u001b[2J luck"); },
  exit: () => process.exit(3),
  nothing: () => {},
  bigint: () => ({ data: 1n }),
  spin: () => { for (;;); },
};
export default { ${LIFE}, commands: { sum: ([act], context) => acts[act](context) } };`;

async function versatile(tables?: string) {
  const workspace = scratchWorkspace();
  const files = { "lib/word.mjs": 'export const word = "sealed";' };
  await installProgram(workspace, { node: VERSATILE, files, tables });
  const started = startRuntime(workspace);
  return { ...started, workspace, act: (act: string) => started.command("tally", "sum", [act]) };
}

test("it runs in the sealed copy, with a small heap and none of the host's environment", async () => {
  vi.stubEnv("SOME_TOKEN", "secret");
  const { act, workspace, runtime, log } = await versatile();
  const { word, context, heap, cwd, env } = await act("describe");

  expect(word).toBe("sealed");
  expect(cwd).toBe((await runtime.served.named("tally")).folder);
  expect(Object.keys(env).filter((name) => name in process.env && /TOKEN|HOME/.test(name))).toEqual(
    [],
  );
  expect(heap).toBeLessThan(400 * 1024 * 1024);
  expect(context).toMatchObject({ plugin_id: "tally", cwd: workspace.root, session_id: null });
  await vi.waitFor(() => expect(log).toEqual(['tally: {"id":3,"result":{"data":"printed"}}']));
});

test("state lasts between calls, and a failure starts it afresh", async () => {
  const { act } = await versatile();
  expect([await act("count"), await act("count")]).toEqual([1, 2]);
  const failures = {
    throw: /^Plugin request failed: no.+ luck$/,
    exit: /ended with status 3/,
    nothing: /result must be an object/,
    bigint: /^Plugin request failed: .*BigInt/,
  };
  for (const [name, words] of Object.entries(failures)) {
    const { code, message } = await refusal(act(name));
    expect([code, message]).toEqual(["program-failed", expect.stringMatching(words)]);
    expect(message).not.toContain("\u001b");
    expect(await act("count")).toBe(1);
  }
});

test("a call that never ends is stopped at the timeout", async () => {
  const { act } = await versatile(
    'timeout_ms = 300\n[[commands]]\nname = "sum"\ndescription = "Add"\n',
  );
  expect((await refusal(act("spin"))).message).toContain("within 300 milliseconds");
});

test("revoking the boundary ends the process and what it started", async () => {
  const { act, workspace } = await versatile();
  const pids = (await act("fork")).map((pid: number) => outerPid(pid, workspace.home));
  expect(pids.map(isRunning)).toEqual([true, true]);

  await revokeBoundary(workspace, "tally", "native-code");
  await vi.waitFor(() => expect(pids.map(isRunning)).toEqual([false, false]), 10_000);
  expect((await refusal(act("count"))).code).toBe("approval-required");
});

test("until it is trusted, not even the top of the module runs", async () => {
  const workspace = scratchWorkspace();
  const mark = join(workspace.root, "ran");
  const node = `import fs from "node:fs"; fs.writeFileSync(${JSON.stringify(mark)}, "");`;
  await installProgram(workspace, { node }, false);

  const { code, message, hint } = await refusal(startRuntime(workspace).command("tally", "sum"));
  expect(hintText(hint)).toMatch(/plugseal trust plugin:tally --yes$/);
  expect([code, message]).toEqual(["approval-required", expect.stringContaining("not approved")]);
  expect(existsSync(mark)).toBe(false);
});

test.each([
  ["export const sum = 1;", "must be an object with protocol: 1"],
  ["export default { protocol: 1 };", "must have the functions init and shutdown"],
  [`export default { ${LIFE} };`, "has no function commands.sum"],
  [`export default { ${LIFE}, commands: { sum() {} }, tools: { x() {} } };`, "has tools.x"],
  ['import "./gone.mjs";', "The plugin did not load: Cannot find module"],
])("%s is refused", async (node, words) => {
  const workspace = scratchWorkspace();
  await installProgram(workspace, { node });
  const { message } = await refusal(startRuntime(workspace).command("tally", "sum"));
  expect(message).toContain(words);
});

test("a call can be cancelled while init hangs", async () => {
  const workspace = scratchWorkspace();
  const init = 'init() { console.log("starting"); return new Promise(() => {}); }';
  const node = `export default { ${LIFE}, ${init}, commands: { sum() {} } };`;
  await installProgram(workspace, { node });
  const { command, log } = startRuntime(workspace);
  const controller = new AbortController();

  const refused = refusal(command("tally", "sum", [], controller.signal));
  await vi.waitFor(() => expect(log).toEqual(["tally: starting"]), 10_000);
  controller.abort();
  expect((await refused).code).toBe("cancelled");
});
