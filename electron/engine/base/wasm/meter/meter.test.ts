import { describe, expect, test } from "vitest";
import { rawBody, repeated, withBodies } from "../../../../testing/sandbox.ts";
import { wat } from "../../../../testing/wasm.ts";
import { FUEL_EXPORT, meter, START_EXPORT } from "./meter.ts";
import { readInstruction } from "./opcodes.ts";
import { ByteReader } from "./reader.ts";
import { joinSections, splitSections, withEntries } from "./sections.ts";
import { ByteWriter } from "./writer.ts";

const TANK = 1_000_000n;

async function metered(fields: string) {
  const { bytes } = meter(await wat(`(module ${fields})`), 256);
  return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
}

async function fuelFor(code: string, argument = 0) {
  const exports = await metered(`(memory 1) (table 100 funcref) (func $idle)
    (data $bytes "${"x".repeat(640)}") (elem $functions func ${"$idle ".repeat(10)})
    (func (export "run") (param $n i32) ${code})`);
  exports[FUEL_EXPORT].value = TANK;
  exports.run(argument);
  return Number(TANK - exports[FUEL_EXPORT].value);
}

describe("prices", () => {
  test("a loop pays for every turn", async () => {
    const loop = "(loop (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))";
    expect(await fuelFor(loop, 1000)).toBe(5001);
  });

  test("a loop that never turns is not free", async () => {
    expect(await fuelFor("(loop) (loop (loop))".repeat(100))).toBe(300);
  });

  test.each([
    "(if (i32.eqz (local.get $n)) (then WORK))",
    "(if (local.get $n) (then) (else WORK))",
    "(block (br_if 0 (local.get $n)) WORK)",
    "(block (block (br_table 0 1 (local.get $n))) WORK)",
  ])("only the path taken is paid for: %s", async (shape) => {
    const code = shape.replace("WORK", "(drop (i32.const 0))".repeat(70));
    expect((await fuelFor(code, 0)) - (await fuelFor(code, 1))).toBe(70);
  });

  test.each([
    ["memory.fill", 640],
    ["memory.copy", 640],
    ["memory.init $bytes", 640],
    ["table.copy", 10],
    ["table.init $functions", 10],
  ])("%s pays by its length", async (instruction, length) => {
    const code = `(${instruction} (i32.const 0) (i32.const 0) (local.get $n))`;
    expect((await fuelFor(code, length)) - (await fuelFor(code, 0))).toBe(10);
  });

  test("growing costs more, and so do locals", async () => {
    expect(await fuelFor("(drop (memory.grow (i32.const 0)))")).toBe(1001);
    expect(await fuelFor("(drop (table.grow 0 (ref.null func) (i32.const 0)))")).toBe(1002);
    expect(await fuelFor("(local i64 i64 i64)")).toBe(3);
  });

  test("a length with its top bit set is no refund", async () => {
    const exports = await metered(`(table 1 funcref)
      (func (export "run") (table.fill 0 (i32.const 0) (ref.null func) (i32.const -1)))`);
    exports[FUEL_EXPORT].value = TANK;
    expect(() => exports.run()).toThrow("unreachable");
    expect(exports[FUEL_EXPORT].value).toBeLessThan(-4_000_000_000n);
  });

  test("a block runs only once all of it is paid for, and the start function waits", async () => {
    const exports = await metered(`(global (export "mark") (mut i32) (i32.const 0))
      (func $start (global.set 0 (i32.const 1))) (start $start)`);
    exports[FUEL_EXPORT].value = 1n;
    expect(() => exports[START_EXPORT]()).toThrow("unreachable");
    expect(exports.mark.value).toBe(0);
    exports[FUEL_EXPORT].value = 2n;
    exports[START_EXPORT]();
    expect(exports.mark.value).toBe(1);
  });
});

describe("refusals", () => {
  test.each([
    ["(memory 257)", "256 pages of memory"],
    ["(memory 1) (memory 1)", "limit of 1 memory"],
    ["(table 10001 funcref)", "10,000 elements in one table"],
    ["(table 1 funcref)".repeat(11), "10 tables"],
    ["(memory 1 1 shared)", "shared or has 64-bit addresses"],
    ["(memory i64 1)", "shared or has 64-bit addresses"],
    ["(memory 1) (func (drop (i32.atomic.load (i32.const 0))))", "the instruction 0xfe"],
    ["(func $f (return_call $f))", "the instruction 0x12"],
    ["(func (loop (try (do (loop (br 0))) (catch_all)) (br 0)))", "the instruction 0x06"],
    ["(tag)", "a section with id 13"],
    ["(func (param v128) (drop (i32x4.relaxed_trunc_f32x4_s (local.get 0))))", "0xfd 0x101"],
    ['(import "cortex" "log" (memory 1))', "Unsupported host import"],
    ['(import "cortex" "log" (table 1 funcref))', "Unsupported host import"],
    ['(import "cortex" "log" (global (mut i64)))', "Unsupported host import"],
    ['(func (export "plugseal:start"))', 'may not begin with "plugseal:"'],
    ["(func $f (result i32) i32.const 0) (global i32 (call $f))", "is not constant"],
  ])("%s", async (fields, cause) => {
    await expect(metered(fields)).rejects.toThrow(cause);
  });

  // Each index is the one that metering gives to an addition of its own.
  test.each([
    ["writes the fuel", "(func (global.set 0 (i64.const 99)))"],
    ["exports the fuel", '(export "mine" (global 0))'],
    ["pays a negative price", "(func (call 1 (i64.const -99)))"],
    ["puts the paying function in a table", "(table 1 funcref) (elem (i32.const 0) 0)"],
    ["exports the paying function", '(export "mine" (func 0))'],
  ])("a module that %s", async (_, fields) => {
    await expect(metered(fields)).rejects.toThrow("The module is not valid WebAssembly");
  });

  test("garbage collection and try_table, whatever the engine accepts", async () => {
    const base = await wat("(module (type (func)))");
    const arrayOfBytes = withEntries(undefined, [Uint8Array.of(0x5e, 0x78, 1)]);
    const withBody = (body) => () => meter(withBodies(base, [body]), 256);
    expect(() => meter(joinSections({ type: arrayOfBytes }), 256)).toThrow("garbage-collected");
    expect(withBody(rawBody([0xfb, 7, 0]))).toThrow("the instruction 0xfb");
    expect(withBody(rawBody([], 1, 0x6e))).toThrow("the type 0x6e");
    expect(withBody(rawBody([0x1f, 0x40, 1, 2, 0, 0x0b]))).toThrow("the instruction 0x1f");
  });
});

// If the two disagreed on where an instruction ends, a loop could hide in an operand.
test("the rewriter and the engine agree on the length of every instruction", async () => {
  const base = await wat(`(module (type (func)) (memory 1) (table 1 funcref)
    (global (mut i32) (i32.const 0)) (elem func 0) (data "") (func (data.drop 0)))`);
  expect(splitSections(base).dataCount).toBeDefined();
  // The stack is whatever is needed after `unreachable`, and no tail of the block after is valid.
  const isValid = (code) =>
    WebAssembly.validate(withBodies(base, [rawBody([0, ...code, 0x02, 0x40, 0x0b, 0], 1)]));
  const typed = { 28: [1, 0x7f], 208: [0x70] };
  const opcodes = Array.from({ length: 256 }, (_, code) => [
    ...(code === 0xfc || code === 0xfd ? [] : [[code, ...(typed[code] ?? [])]]),
    [0xfc, ...new ByteWriter().unsigned(code).finish()],
    [0xfd, ...new ByteWriter().unsigned(code).finish()],
  ]).flat();

  let checked = 0;
  for (const opcode of opcodes) {
    const padded = [...opcode, ...repeated([0], 20)];
    const reader = new ByteReader(Uint8Array.from(padded));
    try {
      if (readInstruction(reader).isControl) {
        continue;
      }
    } catch {
      continue;
    }
    checked += 1;
    expect(isValid(padded.slice(0, reader.position)), `${opcode}`).toBe(true);
    if (reader.position > opcode.length) {
      expect(isValid(padded.slice(0, reader.position - 1)), `${opcode} cut short`).toBe(false);
    }
  }
  const [plain, bulk, simd] = [171, 18, 236];
  expect(checked).toBe(plain + bulk + simd);
});
