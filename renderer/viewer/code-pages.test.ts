import fc from "fast-check";
import { expect, test } from "vitest";
import { findPage, linesOf, PAGE_CHARACTERS, PAGE_LINES } from "./code-pages.ts";

function allPages(text) {
  const { count } = findPage(linesOf(text), { page: 0 });
  return Array.from({ length: count }, (_, page) => findPage(linesOf(text), { page }).lines);
}

test("numbers lines alike under LF and CRLF, and keeps a lone carriage return", () => {
  expect([...linesOf("a\r\n\r\nb\rc\r")]).toEqual([
    { text: "a", newLine: 1 },
    { text: "", newLine: 2 },
    { text: "b\rc\r", newLine: 3 },
  ]);
});

test("starts a second page only past the limit", () => {
  expect(allPages("x\n".repeat(PAGE_LINES))).toHaveLength(1);
  expect(allPages("x\n".repeat(PAGE_LINES + 1))).toHaveLength(2);
  expect(allPages("x".repeat(PAGE_CHARACTERS))).toHaveLength(1);
  expect(allPages("x".repeat(PAGE_CHARACTERS + 1))).toHaveLength(2);
});

test("finds the page on which a line starts, and the first page for an unknown line", () => {
  const text = `${"x\n".repeat(PAGE_LINES)}${"y".repeat(PAGE_CHARACTERS * 3)}`;
  expect(findPage(linesOf(text), { line: PAGE_LINES + 1 })).toMatchObject({ index: 1, count: 4 });
  expect(findPage(linesOf(text), { line: 99_999 }).index).toBe(0);
  const span = { start: PAGE_CHARACTERS * 2, end: PAGE_CHARACTERS * 2 + 1 };
  expect(findPage(linesOf(text), { line: PAGE_LINES + 1, span }).index).toBe(3);
});

test("the pages hold the whole text, within their limits, with no character cut in half", () => {
  const run = fc.oneof(
    fc.nat(1500).map((length) => "\n".repeat(length)),
    fc.nat(70_000).map((length) => "a".repeat(length)),
    fc.nat(70_000).map((length) => "😀".repeat(length)),
  );
  const property = fc.property(fc.array(run, { maxLength: 5 }), (runs) => {
    const text = `${runs.join("")}end`;
    const pages = allPages(text);
    const pieces = pages.flat().map((line) => (line.continued ? "" : "\n") + line.text);
    expect(pieces.join("")).toBe(`\n${text}`);
    expect(pieces.some((piece) => /\p{Surrogate}/u.test(piece))).toBe(false);
    for (const page of pages) {
      expect(page.length).toBeLessThanOrEqual(PAGE_LINES);
      expect(page.map((line) => line.text).join("").length).toBeLessThanOrEqual(PAGE_CHARACTERS);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
