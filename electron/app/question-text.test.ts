import fc from "fast-check";
import { expect, test } from "vitest";
import { hiddenCharacters } from "../../shared/hidden-text.ts";
import { questionText } from "./question-text.ts";

function callText(text: string) {
  const fields = { extension: text, tool: text, workspace: text, detail: text, reason: text };
  return questionText({ action: "agent-call", ...fields });
}

test("a call cannot add a line to its dialog, hide a character, or outgrow the screen", () => {
  const unit = fc.constantFrom("a", " ", "\n", "\r", "\u202e", "\u2028", "\u001b", "😀");
  const lineCount = callText("plain").detail.split("\n").length;
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 3000, size: "max" }), (text) => {
      const { message, detail } = callText(text);
      expect(message).not.toContain("\n");
      expect(detail.split("\n")).toHaveLength(lineCount);
      expect([...hiddenCharacters((message + detail).replaceAll("\u200b", ""))]).toEqual([]);
      expect([...detail].length).toBeLessThan(1500);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("a long word has places to break", () => {
  const pieces = callText("x".repeat(800)).detail.split(/[\s\u200b]/);
  expect(Math.max(...pieces.map((piece) => piece.length))).toBeLessThan(70);
});

test("says whether it shows the whole call", () => {
  expect(callText("a".repeat(800)).detail).toContain("The whole call:");
  expect(callText("a".repeat(801)).detail).toContain("only the start of its 801 characters");
});
