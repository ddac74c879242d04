import { describe, expect, test } from "vitest";
import { guestModule, PROGRAM, rawBody, repeated, withBodies } from "../../../testing/sandbox.ts";
import { wat } from "../../../testing/wasm.ts";
import { checkModule } from "./check.ts";

test("every fault against the ABI is named, in the specified words", async () => {
  const module = await wat(`(module
    (import "env" "abort" (func))
    (import "cortex" "read_file" (func (result i32)))
    (import "cortex" "log" (func (param i32)))
    (func (export "init") (param i32) (result i32) i32.const 0)
    (global (export "cmd_sum") i32 (i32.const 0)))`);
  expect(checkModule(module, PROGRAM, ["cmd_sum", "tool_add"])).toEqual([
    "env.abort: Unsupported host import; use protocol-1 input/results",
    "cortex.read_file: Unsupported host import; use protocol-1 input/results",
    "Import must be (i32, i32, i32) -> (): cortex.log",
    "Missing export: memory",
    "Export must be () -> i32: init",
    "Missing export: shutdown",
    "Export must be () -> i32: cmd_sum",
    "Missing export: tool_add",
  ]);
});

test("a manifest can lower the ceiling on pages, and never raise it", async () => {
  const faults = async (memory, memoryPages) =>
    checkModule(await guestModule({ memory }), { memoryPages }, ["cmd_run"]);
  expect(await faults("4", 4)).toEqual([]);
  expect(await faults("5", 4)).toEqual(["The module is over the limit of 4 pages of memory."]);
  expect(await faults("257", 999)).toEqual([expect.stringContaining("256 pages")]);
});

test("a file that is text, empty, cut short or too large", async () => {
  const faults = (bytes) => checkModule(bytes, PROGRAM, []).join();
  expect(faults(Buffer.from("(module)"))).toContain("must be assembled first");
  expect(faults(Buffer.alloc(0))).toContain("not a binary WebAssembly module");
  expect(faults((await guestModule()).subarray(0, -3))).toContain("it ends too soon");
  expect(faults(Buffer.alloc(16 * 1024 * 1024 + 1))).toMatch(/over the limit of [\d,]+ bytes\./);
});

describe("what would be costly to compile never reaches the engine", () => {
  const IF = [0x20, 0, 0x04, 0x40, 0x0b];
  const REF_FUNC = [0xd2, 0];
  const MEMORY_GROW = [0x40, 0];
  const EXTERNREF = 0x6f;
  const HEAVY = "units of weight in one function";

  test.each([
    ["50,000 locals", () => [rawBody([], 50_000)], "5,000 locals"],
    ["a long function", () => [rawBody(repeated([1], 600_000))], "bytes in one function"],
    ["deep nesting", () => [rawBody(repeated([2, 0x40], 2001))], "2,000 nested blocks"],
    ["1,000 locals and 70 KB of branches", () => [rawBody(repeated(IF, 14_000), 1000)], HEAVY],
    [
      "branches over a tall stack",
      () => [rawBody([...repeated([0x41, 0], 3000), ...repeated(IF, 3000)], 1)],
      HEAVY,
    ],
    ["calls to the runtime over a tall stack", () => [rawBody(repeated(REF_FUNC, 4000))], HEAVY],
    [
      "calls to the runtime with many references",
      () => [rawBody([0x41, 0, ...repeated(MEMORY_GROW, 1000)], 5000, EXTERNREF)],
      HEAVY,
    ],
    ["many heavy functions", () => Array(9).fill(rawBody(repeated(IF, 790), 5000)), "of weight."],
    ["many functions of only locals", () => Array(7000).fill(rawBody([], 5000)), "of weight."],
  ])("%s", async (_, bodies, cause) => {
    const module = withBodies(await guestModule(), bodies());
    expect(checkModule(module, PROGRAM, [])).toEqual([expect.stringContaining(cause)]);
  });

  test("many signatures, each of which could need a wrapper", async () => {
    const module = await guestModule({ fields: "(type (func))".repeat(1001) });
    expect(checkModule(module, PROGRAM, [])).toEqual([expect.stringContaining("1,000 types")]);
  });
});
