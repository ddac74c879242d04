import fc from "fast-check";
import { expect, test } from "vitest";
import { isSafeId, slugId } from "./id.ts";

test.each([
  ["Excel / XLSX", "excel-xlsx"],
  ["../../etc/passwd", "etc-passwd"],
  ["ckm:brand", "ckm-brand"],
  ["Cafe\u0301", "café"],
  ["代码 审查", "代码-审查"],
  ["हिन्दी", "हिन्दी"],
  ["⚠\ufe0f Care\u200bful", "careful"],
  ["CON", "con-1"],
  ["lpt¹", "lpt¹-1"],
  ["a".repeat(64), "a".repeat(64)],
  ["a".repeat(65), "a".repeat(64)],
  [`${"a".repeat(63)} b`, "a".repeat(63)],
  [`${"a".repeat(63)}𠀀`, "a".repeat(63)],
])("the slug of %j is %j", (name, id) => {
  expect(slugId(name)).toBe(id);
});

test("names without letters get distinct ids", () => {
  const ids = ["", "..", "🚀", "🎨", "\u3164"].map(slugId);
  expect(new Set(ids).size).toBe(5);
});

test("every slug is a safe id, fits a file name and is its own slug", () => {
  const awkward = fc.constantFrom(..."İΣẞ𠀀中-./ \u0301\u0307\ufe0f\u1100\u1161", "nul", "a");
  const names = fc.oneof(
    fc.string({ unit: "binary", maxLength: 200, size: "max" }),
    fc.string({ unit: "grapheme", maxLength: 200, size: "max" }),
    fc.string({ unit: awkward, maxLength: 120, size: "max" }),
  );
  fc.assert(
    fc.property(names, (name) => {
      const id = slugId(name);
      expect(isSafeId(id)).toBe(true);
      expect(Buffer.byteLength(id)).toBeLessThanOrEqual(192);
      expect(slugId(id)).toBe(id);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each(["notes", "My_Notes.v2", "审查", "console"])("%j is a safe id", (id) => {
  expect(isSafeId(id)).toBe(true);
});

test.each([
  ...["", ".", "..", ".git", "-a", "a.", "a b", "a/b", "a\\b", "skill:a", "a\n"],
  ...["NUL", "con.txt", "e\u0301", "a\ufe0f", "a".repeat(65)],
])("%j is not a safe id", (id) => {
  expect(isSafeId(id)).toBe(false);
});
