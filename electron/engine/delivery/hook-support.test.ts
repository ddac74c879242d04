import { expect, test } from "vitest";
import type { AgentId } from "../../../shared/delivery.ts";
import type { ToolHook } from "../../../shared/local-tool.ts";
import { hookSupport } from "./hook-support.ts";

const OBSERVER: ToolHook = {
  kind: "tool-hook",
  name: "watch",
  tool: "watch",
  subject: "tool_call",
  phase: "after",
  effect: "observe",
  toolNames: [],
  bindings: [],
  timeoutMs: 1000,
  failurePolicy: "report",
  errorVisibility: "user",
};

test.each<[AgentId, Partial<ToolHook>, string, string[]]>([
  ["claude", {}, "mapped", ["PostToolUse", "PostToolUseFailure"]],
  ["codex", {}, "mapped", ["PostToolUse"]],
  ["gemini", {}, "unsupported", []],
  ["claude", { effect: "replace_output" }, "mapped", ["PostToolUse"]],
  ["codex", { effect: "replace_output" }, "unsupported", []],
  ["codex", { toolNames: ["WebSearch"] }, "unsupported", []],
  ["codex", { toolNames: ["WebSearch", "Bash"] }, "mapped", ["PostToolUse"]],
  ["codex", { subject: "session", phase: "end" }, "exact", ["SessionEnd"]],
])("in %s, a hook with %j is %s", (agent, fields, level, events) => {
  expect(hookSupport({ ...OBSERVER, ...fields }, agent)).toMatchObject({ level, events });
});
