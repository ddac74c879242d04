import { expect, test } from "vitest";
import { revealHidden } from "../../shared/hidden-text.ts";
import { textSegments } from "./text-segments.ts";

test("marks each run of hidden characters, spelled as the terminal spells it", () => {
  const text = "a\u202e\u{e0041}b\u200b";
  const segments = textSegments(text);
  expect(segments.map(({ hidden }) => hidden)).toEqual([false, true, false, true]);
  expect(segments.map((segment) => segment.text).join("")).toBe(revealHidden(text));
});

test("does not mark emoji joiners, or text that only imitates a mark", () => {
  const text = "👩‍💻 <U+202E>";
  expect(textSegments(text)).toEqual([{ start: 0, text, hidden: false }]);
});
