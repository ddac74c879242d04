import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { refusalOf } from "../../testing/plugin.ts";
import { parseJson } from "./json.ts";

const problemsOf = (text) => refusalOf(() => parseJson("a.json", text)).problems;

describe("parseJson", () => {
  it.each(["\n", "\r\n", "\r"])("gives values and lines with a BOM and %j", (newLine) => {
    const text = ["\ufeff{", '"a": [', "1,", '{"b": true}', "]}", ""].join(newLine);
    const { value, lineOf } = parseJson("a.json", text);
    expect(value).toEqual({ a: [1, { b: true }] });
    expect([["a"], ["a", 0], ["a", 1, "b"], ["a", 1, "absent"]].map(lineOf)).toEqual([2, 3, 4, 4]);
  });

  it.each([
    ['{\n// SECRET\n"a": 1}', "no comments"],
    ['{\n"a": 1,\n}', "no comma"],
    ["[\n[1],\n]", "no comma"],
    ['{"a": "SECRET",\n"\\u0061": "SECRET"}', "also on line 1"],
    ['{\n"a": "SECRET\\ud800"}', "surrogate"],
    ['{\n"\\udc00": 1}', "surrogate"],
    ['{\n"a": 1e999}', "too large"],
    ['{\n"a": SECRET}', "not valid JSON"],
    ["{\n“a”: 1}", "curly quote"],
    ['{\n"a": "SECRET\n"}', "not valid JSON"],
    ['{\n"a": "C:\\SECRET"}', "not valid JSON"],
    ["{}\n{}", "not valid JSON"],
    ["{\n<<<<<<< HEAD\n}", "conflict marks"],
  ])("refuses %j once, at line 2", (text, message) => {
    const problems = problemsOf(text);
    expect(problems).toMatchObject([
      { file: "a.json", line: 2, message: expect.stringContaining(message) },
    ]);
    expect(JSON.stringify(problems)).not.toContain("SECRET");
  });

  it("refuses an empty file", () => {
    expect(problemsOf(" \n")[0].message).toBe("The file is empty.");
  });

  it("reports several problems together, up to a limit", () => {
    expect(problemsOf('{"x": [{"a": 1, "a": 2,}] /* */}').map(({ field }) => field)).toEqual([
      "x[0].a",
      undefined,
      undefined,
    ]);
    expect(problemsOf(`{${'"a":1,'.repeat(5000)}"b":1}`)).toHaveLength(50);
  });

  it("allows 64 levels and no more", () => {
    const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
    expect(JSON.stringify(parseJson("a.json", nested(64)).value)).toBe(nested(64));
    for (const depth of [65, 500_000]) {
      expect(problemsOf(nested(depth))[0].message).toContain("64 levels");
    }
  });

  it("keeps __proto__ as an ordinary key", () => {
    const { value } = parseJson("a.json", '{"__proto__": {"admin": true}, "constructor": 1}');
    expect(Object.keys(value)).toEqual(["__proto__", "constructor"]);
    expect(value.admin).toBeUndefined();
  });

  it("reads whatever JSON.stringify writes", () => {
    const reads = fc.property(fc.json({ maxDepth: 5, stringUnit: "binary" }), (text) => {
      expect(parseJson("a.json", text).value).toEqual(JSON.parse(text));
    });
    fc.assert(reads, { seed: 1, numRuns: 300 });
  });

  it("answers damaged JSON with a refusal or the standard value, never a crash", () => {
    const text = '{"a": [10, -2.5e3, true, null], "b": {"c": "d\\n\\u00e9"}}';
    const piece = fc.constantFrom("", ...'{}[]",:\\/*0-+.eu \t\n\f\v\0\u00a0\u2028\ufeff');
    const damaged = fc.property(fc.nat(text.length), fc.nat(2), piece, (at, cut, inserted) => {
      const changed = text.slice(0, at) + inserted + text.slice(at + cut);
      try {
        parseJson("a.json", changed);
      } catch (error) {
        expect(error.code).toBe("invalid-package");
        expect(() => JSON.parse(changed)).toThrow();
      }
    });
    fc.assert(damaged, { seed: 1, numRuns: 5000 });
  });
});
