import fc from "fast-check";
import { expect, test } from "vitest";
import { hiddenCharacters, revealHidden, revealOnOneLine } from "./hidden-text.ts";

const SCOTLAND = "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";

test.each([
  ["tabs and line endings", "a\tb\nc\r\nd"],
  ["a family", "👨\u200d👩\u200d👧"],
  ["a skin tone before a joiner", "👩🏽\u200d💻"],
  ["a selector before a joiner", "🏳\ufe0f\u200d🌈"],
  ["a keycap", "1\ufe0f\u20e3"],
  ["a subdivision flag", SCOTLAND],
  ["a Persian non-joiner", "می\u200cخواهم"],
  ["a variant of a Han character", "葛\u{e0100}"],
])("leaves %s alone", (_, text) => {
  expect(revealHidden(text)).toBe(text);
});

test.each([
  ["a\u202eb", "a<U+202E>b"],
  ["a\u200db", "a<U+200D>b"],
  ["д\u200cа", "д<U+200C>а"],
  ["\u001b[2J", "<U+001B>[2J"],
  ["safe\rover", "safe<U+000D>over"],
  ["a\u3164", "a<U+3164>"],
  ["😀\u{e0100}", "😀<U+E0100>"],
  ["⚠\ufe0f\ufe0f", "⚠\ufe0f<U+FE0F>"],
  [`${SCOTLAND}\u{e0041}`, `${SCOTLAND}<U+E0041>`],
  ["\u{1f3f4}\u{e0041}\u{e007f}", "\u{1f3f4}<U+E0041><U+E007F>"],
])("reveals %j", (text, revealed) => {
  expect(revealHidden(text)).toBe(revealed);
});

test("gives the index of each hidden character", () => {
  expect([...hiddenCharacters("😀 \u200b")]).toEqual([{ index: 3, character: "\u200b" }]);
});

test("one line holds no control, break or direction override, and can be revealed again", () => {
  const unit = fc.constantFrom(..."a😀ی\r\n\t\u001b\u0085\u2028\u202e\u200d\ufe0f\u{e0041}");
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const line = revealOnOneLine(text);
      expect(line).not.toMatch(/[\p{Cc}\u2028\u202e\u{e0041}]/u);
      expect(revealOnOneLine(line)).toBe(line);
    }),
    { seed: 1, numRuns: 500 },
  );
});
