import asc from "assemblyscript/asc";
import { expect, test } from "vitest";
import { FUEL_EXPORT, meter, START_EXPORT } from "./meter.ts";

const SOURCE = `export function digest(count: i32): i32 {
  const seen = new Map<string, i32>();
  for (let index = 0; index < count; index++) {
    const key = Math.sqrt(index % 97).toString();
    seen.set(key, seen.has(key) ? seen.get(key) + index : index);
  }
  return seen.values().sort().reduce((sum, value) => sum * 31 + value, seen.keys().join().length);
}`;

test("a compiler's output, with its allocator and collector, answers the same metered", async () => {
  const { binary, error } = await asc.compileString(SOURCE, { use: "abort=", optimize: false });
  expect(error).toBeNull();
  const exportsOf = (bytes) => new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
  const plain = exportsOf(binary);
  const metered = exportsOf(meter(binary, 256).bytes);
  metered[FUEL_EXPORT].value = 10n ** 9n;
  metered[START_EXPORT]();

  const counts = [0, 1, 500, 3000];
  expect(counts.map(metered.digest)).toEqual(counts.map(plain.digest));
  expect(Buffer.from(metered.memory.buffer).equals(Buffer.from(plain.memory.buffer))).toBe(true);
  expect(metered[FUEL_EXPORT].value).toBeLessThan(10n ** 9n - 1_000_000n);
});
