import { createContext, runInContext } from "node:vm";
import { expect, test } from "vitest";
import { wat } from "../../../../testing/wasm.ts";
import { ModuleFault } from "../ceilings.ts";
import { FUEL_EXPORT, meter, START_EXPORT } from "./meter.ts";
import { withEntries } from "./sections.ts";

// `npm run fuzz` sets both.
const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 3000);
const SEED = Number(process.env.FUZZ_SEED ?? 1);

const TANK = 20_000n;
const HANG_MS = 10_000;
/** Instructions that metering must find or refuse, and the edges of a number. */
const TELLING_BYTES = [
  0, 1, 2, 3, 4, 5, 0x0b, 0x0c, 0x0d, 0x10, 0x24, 0x40, 0x7f, 0x80, 0xfc, 0xff,
];

const ORIGINALS = [
  `(func $fib (export "fib") (param $n i32) (result i32)
    (if (result i32) (i32.lt_u (local.get $n) (i32.const 2)) (then (local.get $n))
      (else (i32.add (call $fib (i32.sub (local.get $n) (i32.const 1)))
        (call $fib (i32.sub (local.get $n) (i32.const 2)))))))
  (func (export "switch") (param $n i32) (result i32) (local $sum i32)
    (block $done (loop $next
      (block $odd (block $even (br_table $done $even $odd $even $odd (local.get $n)))
        (local.set $sum (i32.add (local.get $sum) (i32.const 100))))
      (local.set $sum (i32.add (local.get $sum) (local.get $n)))
      (br_if $next (local.tee $n (i32.sub (local.get $n) (i32.const 1))))
      (return (local.get $sum))))
    (i32.const -1))`,
  `(memory (export "memory") 1 2) (data (i32.const 8) "active") (data $passive "passive")
  (global $mark (mut i64) (i64.const 0x7fffffffffffffff))
  (func $start (global.set $mark (i64.const -300))) (start $start)
  (func (export "bulk") (param $n i32) (result i64 i32)
    (memory.init $passive (i32.const 16) (i32.const 0) (local.get $n))
    (memory.fill (i32.const 100) (local.get $n) (i32.const 200))
    (memory.copy (i32.const 0) (i32.const 8) (i32.const 130))
    (i64.xor (global.get $mark) (i64.load offset=4 (local.get $n)))
    (memory.grow (i32.const 1)))`,
  `(type $step (func (param i32) (result i32))) (table 4 8 funcref)
  (elem (i32.const 0) $double) (elem $spare funcref (ref.func $double) (ref.null func))
  (func $double (type $step) (i32.shl (local.get 0) (i32.const 1)))
  (func (export "tables") (param $n i32) (result i32)
    (table.init $spare (i32.const 1) (i32.const 0) (i32.const 2))
    (table.copy (i32.const 2) (i32.const 0) (i32.const 2))
    (table.fill 0 (i32.const 0) (ref.func $double) (i32.const 1))
    (local.get $n)
    (loop (type $step)
      (local.tee $n (call_indirect (type $step) (i32.const 3)))
      (br_if 0 (i32.lt_u (local.get $n) (i32.const 1000))))
    (i32.add (table.grow 0 (ref.null func) (i32.const 3))))`,
  `(memory (export "memory") 1 1)
  (func (export "vectors") (param $n i32) (result i32 f64) (local $v v128)
    (local.set $v (i32x4.mul (i32x4.splat (local.get $n)) (v128.const i32x4 3 0x400c 11 -1)))
    (v128.store8_lane offset=3 4 (local.get $n) (local.get $v))
    (i32x4.extract_lane 1
      (i8x16.shuffle 3 2 1 0 11 12 4 5 16 17 18 19 3 12 0 11 (local.get $v) (v128.load (i32.const 0))))
    (select (result f64) (f64.const 2.5) (f64.convert_i32_s (local.get $n)) (local.get $n)))`,
];

/** A linear congruential generator, of which only the high bits are used. */
function randomBelow(seed: number) {
  let state = seed;
  return (limit: number) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** The length stays, since a module whose sections do not add up is refused at the first step. */
function mutate(original: Uint8Array, below: (limit: number) => number) {
  const bytes = Uint8Array.from(original);
  const place = () => 8 + below(bytes.length - 8);
  const edits = [
    (at) => bytes.set([below(256)], at),
    (at) => bytes.set([bytes[at] ^ (1 << below(8))], at),
    (at) => bytes.set([bytes[at] + below(3) - 1], at),
    (at) => bytes.set([TELLING_BYTES[below(TELLING_BYTES.length)]], at),
    (at) => bytes.copyWithin(place(), at, at + 1 + below(6)),
  ];
  for (let left = 1 + below(3); left > 0; left -= 1) {
    edits[below(edits.length)](place());
  }
  return bytes;
}

/** What each export answers or how it traps, and what is then in memory. */
function observe(bytes: Uint8Array) {
  const seen = { answers: [], memories: [], failure: undefined, fuelLeft: undefined };
  let fuel: WebAssembly.Global | undefined;
  try {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes));
    const { [FUEL_EXPORT]: tank, [START_EXPORT]: start, ...own } = exports;
    fuel = tank;
    if (fuel !== undefined) {
      fuel.value = TANK;
    }
    start?.();
    for (const exported of Object.values(own)) {
      if (typeof exported === "function") {
        seen.answers.push(exported(4));
      }
    }
    const memories = Object.values(own).filter((value) => value instanceof WebAssembly.Memory);
    seen.memories = memories.map(({ buffer }) => Buffer.from(buffer).toString("latin1"));
  } catch (error) {
    seen.failure = error.name;
  }
  return { ...seen, fuelLeft: fuel?.value };
}

const context = createContext({ observe });

/** A test's own timeout could not interrupt a loop that metering had missed. */
function observeInTime(bytes: Uint8Array) {
  context.bytes = bytes;
  return runInContext("observe(bytes)", context, { timeout: HANG_MS });
}

function wasClamped({ sections, memories, tables }) {
  const differs = (section, entries) =>
    section !== undefined && Buffer.compare(section, withEntries(undefined, entries)) !== 0;
  return differs(sections.memory, memories) || differs(sections.table, tables);
}

function examine(module: Uint8Array) {
  let metered: ReturnType<typeof meter>;
  try {
    metered = meter(module, 256);
  } catch (error) {
    expect(error).toBeInstanceOf(ModuleFault);
    return "refused";
  }
  const { fuelLeft, ...seen } = observeInTime(metered.bytes);
  expect(fuelLeft ?? 0n).toBeLessThanOrEqual(TANK);
  if (fuelLeft < 0n || seen.failure === "RangeError") {
    expect(seen.failure).toBeDefined();
    return "stopped";
  }
  if (wasClamped(metered.original)) {
    expect(seen.memories.join("").length).toBeLessThanOrEqual(256 * 65_536);
    return "clamped";
  }
  expect(seen).toEqual(observeInTime(module));
  return seen.failure === undefined ? "same answers" : "same failure";
}

const modules = await Promise.all(ORIGINALS.map((fields) => wat(`(module ${fields})`)));

test("metering changes no answer", () => {
  expect(modules.map(examine)).toEqual(modules.map(() => "same answers"));
});

test("a mutated module is refused, is stopped, or does as it would unmetered", () => {
  const below = randomBelow(SEED);
  const tally = {};
  for (let round = 0; round < ROUNDS; round += 1) {
    const module = mutate(modules[round % modules.length], below);
    try {
      const outcome = examine(module);
      tally[outcome] = (tally[outcome] ?? 0) + 1;
    } catch (cause) {
      const hex = Buffer.from(module).toString("hex");
      throw new Error(`Seed ${SEED}, round ${round}, module ${hex}`, { cause });
    }
  }
  if (process.env.FUZZ_ROUNDS !== undefined) {
    console.log(tally);
  }
  expect(Object.keys(tally)).toEqual(
    expect.arrayContaining(["refused", "stopped", "same answers", "same failure"]),
  );
}, 0);
