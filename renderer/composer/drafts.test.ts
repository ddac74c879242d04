import { expect, test } from "vitest";
import { appendDraft, draftOf } from "./drafts.ts";

test.each([
  ["", "draft"],
  ["typed  ", "typed  \n\ndraft"],
  ["typed\n", "typed\n\ndraft"],
  ["typed\n\n\n", "typed\n\n\ndraft"],
])("appending to %j keeps every typed character", (typed, expected) => {
  expect(appendDraft(typed, "draft")).toBe(expected);
});

test("an agent's draft holds its instructions and its tool allowlist", () => {
  const agent = { kind: "agent", name: "checker", instructions: "Check.", tools: ["read", "grep"] };
  expect(draftOf(agent)).toBe(
    'Act as the "checker" agent. Use only these tools: read, grep.\n\nCheck.',
  );
});

test("a draft carries no hidden character to the clipboard", () => {
  expect(draftOf({ kind: "command", prompt: "a\u{e0041}\r\nb" })).toBe("a<U+E0041>\nb");
});
