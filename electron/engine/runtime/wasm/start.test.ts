import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { guestModule, PROGRAM, request, startModule } from "../../../testing/sandbox.ts";
import { isRunning } from "../../../testing/servers/plugins.ts";

const SPIN = "(loop (br 0))";
const COUNTER = {
  fields: "(global $calls (mut i32) (i32.const 0))",
  run: `(global.set $calls (i32.add (global.get $calls) (i32.const 1)))
    (call $answer (global.get $calls))`,
};

function guestsOf(parent: number) {
  return execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="], { encoding: "utf8" })
    .split("\n")
    .map((row) => row.trim().split(/\s+/))
    .filter((row) => Number(row[1]) === parent && row.at(-1).endsWith("sandbox.cjs"))
    .map(([pid]) => Number(pid));
}

async function callOnce(text, limits = {}) {
  const { guest } = await startModule(await guestModule(text), limits);
  return (await guest.call(request())).data;
}

test("each ceiling stops its own guest, while another keeps its state and answers", async () => {
  const { guest: bystander } = await startModule(await guestModule(COUNTER), {}, "bystander");
  const growTable = (by) => `(table.grow 0 (ref.null func) (i32.const ${by}))`;
  const cases = [
    [{ run: `${SPIN} (i32.const 0)` }, "Export cmd_run ran out of fuel"],
    [{ fields: `(func $start ${SPIN}) (start $start)` }, "The start function ran out of fuel"],
    [{ fields: "(func $f (call $f))", run: "(call $f) (i32.const 0)" }, "ran out of stack"],
    [{ fields: "(memory 1)" }, "limit of 1 memory"],
    [{ fields: "(table 1 funcref)".repeat(11) }, "limit of 10 tables"],
    [{ memory: "256", run: "(call $answer (memory.grow (i32.const 1)))" }, -1],
    [
      {
        fields: "(table 0 funcref)".repeat(10),
        run: `(drop ${growTable(10_000)}) (call $answer (i32.mul ${growTable(1)} (table.size 0)))`,
      },
      -10_000,
    ],
  ];
  for (const [index, [text, expected]] of cases.entries()) {
    const outcome = await callOnce(text).catch((error) => error);
    if (typeof expected === "number") {
      expect(outcome).toBe(expected);
    } else {
      expect(outcome).toMatchObject({ code: "program-failed" });
      expect(outcome.message).toContain(expected);
    }
    expect((await bystander.call(request())).data).toBe(index + 1);
  }
});

test("a plugin has at most 10 instances, and one that ends makes room", async () => {
  const module = await guestModule();
  const starts = await Promise.allSettled(Array.from({ length: 11 }, () => startModule(module)));
  const [refused, ...others] = starts.filter(({ status }) => status === "rejected");
  expect(others).toEqual([]);
  expect(refused.reason).toMatchObject({ code: "limit-exceeded" });
  await startModule(module, {}, "another");

  await starts[0].value.guest.stop();
  const { guest } = await startModule(module);
  expect((await guest.call(request())).data).toBe(7);
});

test("calls are answered in order, and an input over 1 MiB costs the guest nothing", async () => {
  const { guest } = await startModule(await guestModule(COUNTER));
  const inputs = ["é".repeat(500_000), "é".repeat(530_000), ""];
  const answers = await Promise.allSettled(inputs.map((input) => guest.call(request({ input }))));
  const outcomes = answers.map(({ value, reason }) => value?.data ?? reason.code);
  expect(outcomes).toEqual([1, "limit-exceeded", 2]);
});

test("what a guest logs is rationed, shows its escapes, and cannot pass for an answer", async () => {
  const { guest, lines } = await startModule(
    await guestModule({
      fields: '(data (i32.const 0) "\\1b[2J\\n{\\"id\\":2,\\"result\\":{}}")',
      run: "(loop (call $log (i32.const 2) (i32.const 0) (i32.const 25)) (br 0)) (i32.const 0)",
    }),
  );
  await expect(guest.call(request())).rejects.toThrow("ran out of fuel");
  expect(lines[0]).not.toContain("\x1b");
  expect(lines[1]).toBe('info: {"id":2,"result":{}}');
  expect(lines.slice(1000)).toEqual(["Output after 1,000 lines is left out."]);
});

describe.skipIf(process.platform === "win32")("the process", () => {
  async function startWatched(text, limits = {}) {
    const earlier = guestsOf(process.pid);
    const { guest } = await startModule(await guestModule(text), limits);
    const [pid] = guestsOf(process.pid).filter((pid) => !earlier.includes(pid));
    expect(isRunning(pid)).toBe(true);
    return { guest, pid };
  }

  const expectEnded = (pid) => expect.poll(() => isRunning(pid), { timeout: 15_000 }).toBe(false);

  test("ends after a trap, and takes no further call", async () => {
    const { guest, pid } = await startWatched({ run: "unreachable" });
    await expect(guest.call(request())).rejects.toThrow("trapped: unreachable");
    await expect(guest.call(request({ handler: "init" }))).rejects.toThrow("Plugin is not active");
    await expectEnded(pid);
  });

  // Fuel ends any module first, so a suspended process stands for one that is stuck.
  test("is killed at its timeout", async () => {
    const { guest, pid } = await startWatched({}, { timeoutMs: 50 });
    process.kill(pid, "SIGSTOP");
    await expect(guest.call(request())).rejects.toThrow("did not answer within 50 milliseconds");
    await expectEnded(pid);
    expect(await callOnce({})).toBe(7);
  });

  test("has 30 seconds at most, whatever it asks for", async () => {
    const { guest, pid } = await startWatched({}, { timeoutMs: 600_000 });
    process.kill(pid, "SIGSTOP");
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const refused = expect(guest.call(request())).rejects.toThrow("within 30,000 milliseconds");
    await vi.advanceTimersByTimeAsync(30_000);
    await refused;
    process.kill(pid, "SIGKILL");
  });

  test("can die, as it would out of memory, and only its call fails", async () => {
    const { guest, pid } = await startWatched({});
    process.kill(pid, "SIGKILL");
    await expect(guest.call(request())).rejects.toThrow("process ended with SIGKILL");
  });

  test("ends when its call is cancelled", async () => {
    const { guest, pid } = await startWatched({ run: `${SPIN} (i32.const 0)` });
    const cancel = new AbortController();
    const call = guest.call(request(), cancel.signal);
    queueMicrotask(() => cancel.abort());
    await expect(call).rejects.toMatchObject({ code: "cancelled" });
    await expectEnded(pid);
  });

  test("dies with its parent, even when it is too stuck to notice", async () => {
    const module = Buffer.from(await guestModule()).toString("base64");
    const script = `import { startSandbox } from ${JSON.stringify(join(import.meta.dirname, "start.ts"))};
      const start = () =>
        startSandbox(Buffer.from("${module}", "base64"), ${JSON.stringify(PROGRAM)}, () => {}, "tally");
      await Promise.all([start(), start()]);
      console.log("started");`;
    const parent = spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", script]);
    onTestFinished(() => void parent.kill());
    await once(parent.stdout, "data");
    const pids = guestsOf(parent.pid);
    expect(pids).toHaveLength(2);
    process.kill(pids[0], "SIGSTOP");
    parent.kill("SIGKILL");
    await Promise.all(pids.map(expectEnded));
  });
});
