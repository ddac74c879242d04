import { expect, test } from "vitest";
import { MOST_MATCHES } from "../../../shared/package-search.ts";
import { searchFiles } from "./search.ts";

function search(files, query) {
  const all = Object.entries<string>(files).map(([path, text]) => ({
    path,
    bytes: Buffer.from(text),
  }));
  return searchFiles(all, query);
}

test("finds each match in any letter case, alike with a BOM and CRLF", () => {
  const text = "Éclair\n\n  İ éCLAIR or éclair\nend";
  const clean = search({ "a.md": text }, "éclair");
  expect(clean.matches.map(({ line, span }) => [line, span?.start, span?.end])).toEqual([
    [1, 0, 6],
    [3, 4, 10],
    [3, 14, 20],
  ]);
  expect(clean.matches[1]?.excerpt).toEqual({ before: "İ ", text: "éCLAIR", after: " or éclair" });
  expect(search({ "a.md": `\ufeff${text.replaceAll("\n", "\r\n")}` }, "éclair")).toEqual(clean);
});

test("takes the query as plain text", () => {
  const signs = String.raw`\^$.*+?()[]{}|/-`;
  expect(search({ a: `x${signs}` }, signs).matches).toMatchObject([{ span: { start: 1 } }]);
  expect(search({ a: "abc" }, "a.c").matches).toEqual([]);
});

test("finds a binary by its path only", () => {
  expect(search({ "art/Logo.png": "\0logo" }, "logo").matches).toEqual([
    { path: "art/Logo.png", excerpt: { before: "art/", text: "Logo", after: ".png" } },
  ]);
});

test("cuts no character of an excerpt in half", () => {
  const faces = "😀".repeat(100);
  const [match] = search({ a: `${faces}-x-${faces}` }, "x").matches;
  expect(match?.excerpt).toEqual({
    before: `${"😀".repeat(5)}-`,
    text: "x",
    after: `-${"😀".repeat(39)}`,
  });
});

test("says that there are more only past the limit", () => {
  const full = { a: "x".repeat(MOST_MATCHES) };
  expect(search(full, "x").isCut).toBe(false);
  const over = search({ ...full, b: "x" }, "x");
  expect(over.isCut).toBe(true);
  expect(over.matches).toHaveLength(MOST_MATCHES);
});
