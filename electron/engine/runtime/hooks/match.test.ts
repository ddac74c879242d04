import { expect, test } from "vitest";
import { tryMatcher } from "./match.ts";

test.each([
  ["claude", "Edit|Write", "Write", "match"],
  ["claude", "Edit", "NotebookEdit", "miss"],
  ["claude", "Edit$", "NotebookEdit", "match"],
  ["claude", "^mcp__(a|b)__.*", "mcp__b__read", "match"],
  ["claude", "Edit", "apply_patch", "miss"],
  ["codex", "Edit", "apply_patch", "match"],
  ["codex", "mcp__", "mcp__b__read", "miss"],
  ["codex", "^mcp__", "mcp__b__read", "match"],
  ["codex", "Edit, Bash", "Bash", "miss"],
  ["claude", "Edit, Bash", "Bash", "match"],
  ["codex", "^Bash$", "apply_patch", "miss"],
  ["claude", "[", "Bash", "broken"],
  ["claude", "^(a+)+$", `${"a".repeat(60)}!`, "broken"],
] as const)("in %s, %j on %s is a %s", (agent, matcher, tool_name, result) => {
  const event = { name: "PreToolUse", fields: { tool_name }, text: "" };
  expect(tryMatcher(matcher, event, agent)).toBe(result);
});

test("each event has its own subject, or ignores matchers", () => {
  const fields = { source: "resume" };
  expect(tryMatcher("startup", { name: "SessionStart", fields, text: "" }, "claude")).toBe("miss");
  expect(tryMatcher("startup", { name: "Stop", fields, text: "" }, "claude")).toBe("match");
});
