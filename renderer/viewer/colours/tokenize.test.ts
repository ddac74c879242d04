import fc from "fast-check";
import { expect, test } from "vitest";
import { linesOf } from "../code-pages.ts";
import { MAX_TOKENS, tokenize } from "./tokenize.ts";
import { piecesOf } from "./tokens.ts";

function coloured(path, lines) {
  const all = typeof lines === "string" ? [...linesOf(lines)] : lines;
  return tokenize({ path, lines: all }).map((tokens, row) =>
    tokens.map(({ start, end, colour }) => `${colour} ${all[row].text.slice(start, end)}`),
  );
}

test("the language comes from the name, or else from the first line", () => {
  expect(coloured("a/b.mjs", "/* one\ntwo */ return 1")).toEqual([
    ["comment /* one"],
    ["comment two */", "keyword return", "literal 1"],
  ]);
  expect(coloured("hooks/start", '#!/usr/bin/env bash\necho "hi"')[1]).toContain('string "hi"');
  expect(coloured("NOTES", "return 1")).toEqual([]);
});

test("frontmatter is YAML", () => {
  const [, field, , heading] = coloured("SKILL.md", "---\nname: tidy\n---\n# Tidy");
  expect([field, heading]).toEqual([["name name:", "string tidy"], ["keyword # Tidy"]]);
});

test("a removed comment does not make the added code look like one", () => {
  const lines = [
    { change: "removed", text: "/* off" },
    { change: "added", text: "return" },
  ];
  expect(coloured("a.js", lines)).toEqual([["comment /* off"], ["keyword return"]]);
});

test("a line that hides something, or has too many tokens, stays plain", () => {
  const lines = ['"\u{e0041}"', "1,".repeat(MAX_TOKENS + 1), "2"];
  expect(coloured("a.js", lines.join("\n"))).toEqual([[], [], ["literal 2"]]);
});

test("the pieces of a line are always the whole line, in whole characters", () => {
  const unit = fc.constantFrom(..."\"'`\\/*#$<>&{}[]() \n-:a1😀");
  const path = fc.constantFrom("a.js", "a.py", "a.md", "a.sh", "a.json", "a.html", "a.yml");
  fc.assert(
    fc.property(path, fc.string({ unit, maxLength: 40 }), (path, source) => {
      const lines = [...linesOf(source)];
      const tokens = tokenize({ path, lines });
      for (const [row, { text }] of lines.entries()) {
        const pieces = piecesOf(text, tokens[row], { start: 0, end: text.length });
        expect(pieces.flatMap((piece) => [...piece.text])).toEqual([...text]);
      }
    }),
  );
});
