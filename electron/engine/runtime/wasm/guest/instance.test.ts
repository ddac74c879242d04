import { describe, expect, test } from "vitest";
import { loadHere, request } from "../../../../testing/sandbox.ts";

const i32s = (...values: number[]) => values.map((value) => `(i32.const ${value})`).join(" ");
const data = (at: number, text: string | Buffer) =>
  `(data (i32.const ${at}) "${Buffer.from(text).toString("hex").replace(/../g, "\\$&")}")`;

/** The i32 that some instructions leave, and what they printed. */
async function evaluate(code: string, text = {}, limits = {}) {
  const { call, lines } = await loadHere({ ...text, run: `(call $answer ${code})` }, limits);
  return { value: call().data, lines };
}

describe("the guest ABI", () => {
  test("read_input copies the whole request and returns its length in bytes", async () => {
    const { call } = await loadHere({
      fields: data(0, '{"data":'),
      run: `(local.set $n (call $read_input (i32.const 8) (call $input_len)))
        (i32.store8 offset=8 (local.get $n) (i32.const 125))
        (call $set_result (i32.const 0) (i32.add (local.get $n) (i32.const 9)))`,
    });
    const input = ["naïve", "🙂"];
    expect(call({ input })).toEqual({ data: { protocol: 1, input, context: request().context } });
  });

  test.each([
    "(call $read_input (i32.const 0) (i32.sub (call $input_len) (i32.const 1)))",
    `(call $read_input ${i32s(0, -1)})`,
    `(call $read_input ${i32s(65_530, 1000)})`,
    `(call $read_input ${i32s(-1, 1000)})`,
    `(call $set_result ${i32s(65_530, 7)})`,
    `(call $set_result ${i32s(-1, 2)})`,
    `(call $set_result ${i32s(0, -1)})`,
  ])("%s gives -1", async (code) => {
    expect((await evaluate(code)).value).toBe(-1);
  });

  test("set_result takes 1 MiB and no more", async () => {
    const text = { memory: "20", fields: data(100_000, "{}") };
    const set = (length) =>
      `(memory.fill ${i32s(100_002, 32, 1_100_000)}) (call $set_result ${i32s(100_000, length)})`;
    expect((await evaluate(set(2 ** 20), text)).value).toBe(0);
    expect((await evaluate(set(2 ** 20 + 1), text)).value).toBe(-1);
  });

  test.each([
    "",
    "{",
    "[]",
    '{"extra":1}',
    '{"notifications":[{"level":"loud","message":""}]}',
    `{"data":${"[".repeat(200)}${"]".repeat(200)}}`,
    Buffer.from('{"data":"\xff"}', "latin1"),
  ])("set_result gives -2 for what is no result (%#)", async (json) => {
    const code = `(call $set_result ${i32s(0, json.length)})`;
    expect((await evaluate(code, { fields: data(0, json) })).value).toBe(-2);
  });

  test("the last good result wins, as it was when it was set", async () => {
    const { call } = await loadHere({
      run: `(drop (call $answer (i32.const 1))) (drop (call $answer (i32.const 2)))
        (memory.fill ${i32s(60_000, 0, 20)})
        (drop (call $set_result ${i32s(60_000, 20)})) (i32.const 0)`,
    });
    expect(call()).toEqual({ data: 2 });
  });

  test("a result is due in each call but init and shutdown", async () => {
    const { call } = await loadHere({});
    expect(call()).toEqual({ data: 7 });
    expect(call({ method: "init", handler: "init" })).toEqual({});
    expect(call({ method: "shutdown", handler: "shutdown" })).toEqual({});
    expect(() => call({ method: "hook", handler: "init" })).toThrow(
      "WASM operation did not set a protocol-1 result",
    );
  });

  test("only the module's own handlers can be called", async () => {
    const { call } = await loadHere({ fields: "(func $start) (start $start)" });
    expect(() => call({ handler: "plugseal:start" })).toThrow("Missing export: plugseal:start");
    expect(() => call({ handler: "memory" })).toThrow("Export must be () -> i32: memory");
  });

  test("a status or a trap fails the call", async () => {
    const failing = await loadHere({ run: "(i32.const 3)" });
    expect(failing.call).toThrow("Export cmd_run failed with status 3");
    const trapping = await loadHere({ run: "(i32.load (i32.const -1))" });
    expect(trapping.call).toThrow("Export cmd_run trapped: memory access out of bounds");
    await expect(loadHere({ fields: data(70_000, "x") })).rejects.toThrow("could not be set up");
  });

  test("log names its level, and ignores what is out of bounds", async () => {
    const logs = [0, 1, 2, 3, 4, 5, -1].map((level) => `(call $log ${i32s(level, 0, 2)})`);
    const code = `${logs.join("")} (call $log ${i32s(4, -1, 2)}) (i32.const 0)`;
    const { lines } = await evaluate(code, { fields: data(0, "hi") });
    const levels = ["trace", "debug", "info", "warn", "error", "info", "info"];
    expect(lines).toEqual(levels.map((level) => `${level}: hi`));
  });
});

describe("ceilings", () => {
  test("each call has 10,000,000 fuel, and none is carried over", async () => {
    const burning = (turns) =>
      loadHere({
        run: `(local.set $n (i32.const ${turns}))
          (loop (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
          (call $answer (i32.const 7))`,
      });
    const within = await burning(1_999_000);
    expect([within.call(), within.call()]).toEqual([{ data: 7 }, { data: 7 }]);
    const over = await burning(2_000_000);
    over.call({ method: "init", handler: "init" });
    expect(over.call).toThrow("Export cmd_run ran out of fuel: a call may use 10,000,000.");
  });

  test.each([
    ["a 16 MiB fill", `(memory.fill ${i32s(0, 1, 2 ** 24)})`],
    ["memory.grow", "(drop (memory.grow (i32.const 0)))"],
    ["a host call", "(drop (call $input_len))"],
    ["parsing a result", `(drop (call $set_result ${i32s(0, 2 ** 20)}))`],
  ])("a loop of %s runs out of fuel", async (_, code) => {
    const { call } = await loadHere({ memory: "256", run: `(loop ${code} (br 0)) (i32.const 0)` });
    expect(call).toThrow("ran out of fuel");
  });

  test.each([
    ["1", 999, 256],
    ["1 65536", 256, 256],
    ["1", 4, 4],
    ["1 2", 256, 2],
  ])("(memory %s) with memory_pages %i grows to %i", async (memory, memoryPages, pages) => {
    const code = `(loop (br_if 0 (i32.ne (memory.grow (i32.const 1)) (i32.const -1)))) (memory.size)`;
    expect((await evaluate(code, { memory }, { memoryPages })).value).toBe(pages);
  });
});

describe("WASI", () => {
  const imports = Object.entries({
    fd_write: "(param i32 i32 i32 i32) (result i32)",
    clock_res_get: "(param i32 i32) (result i32)",
    clock_time_get: "(param i32 i64 i32) (result i32)",
    random_get: "(param i32 i32) (result i32)",
    environ_get: "(param i32 i32) (result i32)",
    path_open: "(param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)",
    sock_accept: "(param i32 i32 i32) (result i32)",
    constructor: "(result i32)",
    proc_exit: "(param i32)",
  })
    .map(([name, type]) => `(import "wasi_snapshot_preview1" "${name}" (func $${name} ${type}))`)
    .join("");
  // Two vectors, which part in the middle of the "é".
  const vectors = Buffer.from(Uint32Array.of(100, 2, 102, 5).buffer);
  const text = { imports, fields: data(0, vectors) + data(100, "hé\nyou") };
  const ALL = ["stdout", "stderr", "clocks"];
  const write = (descriptor) => `(call $fd_write ${i32s(descriptor, 0, 2, 40)})`;
  const time = (clock, at) => `(call $clock_time_get ${i32s(clock)} (i64.const 0) ${i32s(at)})`;

  test.each([
    ["stdout", write(1), ["stdout: hé", "stdout: you"]],
    ["stderr", write(2), ["stderr: hé", "stderr: you"]],
    ["clocks", time(1, 40), []],
    ["clocks", `(call $clock_res_get ${i32s(0, 40)})`, []],
  ])("%s works only when declared: %s", async (capability, code, lines) => {
    const others = ALL.filter((other) => other !== capability);
    expect(await evaluate(code, text, { wasi: [capability] })).toEqual({ value: 0, lines });
    expect(await evaluate(code, text, { wasi: others })).toEqual({ value: 76, lines: [] });
  });

  test.each([
    [write(0), 76],
    [write(3), 76],
    [`(call $random_get ${i32s(0, 8)})`, 76],
    [`(call $environ_get ${i32s(0, 8)})`, 76],
    [`(call $path_open ${i32s(3, 0, 100, 1, 0)} (i64.const 0) (i64.const 0) ${i32s(0, 40)})`, 76],
    [`(call $sock_accept ${i32s(3, 0, 40)})`, 76],
    ["(call $constructor)", 76],
    [`(call $fd_write ${i32s(1, 65_535, 1, 40)})`, 21],
    [`(call $fd_write ${i32s(1, 0, 1, -1)})`, 21],
    [`(call $fd_write ${i32s(1, 100, 1, 40)})`, 21],
    [`(call $fd_write ${i32s(1, 0, -1, 40)})`, 28],
    [time(0, 65_530), 21],
    [time(2, 40), 28],
  ])("with everything declared, %s gives errno %i", async (code, value) => {
    expect(await evaluate(code, text, { wasi: ALL })).toEqual({ value, lines: [] });
  });

  test("fd_write counts bytes, and the clock tells the time in whole milliseconds", async () => {
    const after = async (call, code) =>
      (await evaluate(`(drop ${call}) ${code}`, text, { wasi: ALL })).value;
    const clock = (operation, by) =>
      after(time(0, 40), `(i32.wrap_i64 (${operation} (i64.load ${i32s(40)}) (i64.const ${by})))`);
    expect(await after(write(1), `(i32.load ${i32s(40)})`)).toBe(7);
    expect(await clock("i64.rem_u", 1e6)).toBe(0);
    expect(Math.abs((await clock("i64.div_u", 1e9)) - Date.now() / 1000)).toBeLessThan(60);
  });

  test("proc_exit ends the call, not the process", async () => {
    const exit = evaluate("(call $proc_exit (i32.const 4)) (i32.const 0)", text);
    await expect(exit).rejects.toThrow("Export cmd_run exited with status 4.");
  });

  test("a flood on stdout is stopped", async () => {
    const flood = `(i32.store ${i32s(4, 50_000)}) (loop (drop ${write(1)}) (br 0)) (i32.const 0)`;
    await expect(evaluate(flood, text, { wasi: ALL })).rejects.toThrow("printed more than 1 MiB");
  });
});
