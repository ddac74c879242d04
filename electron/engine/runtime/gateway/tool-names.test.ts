import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { scratchWorkspace } from "../../../testing/workspace.ts";
import { toolNames } from "./tool-names.ts";

const parts = ["warehouse-tools", "analytics-database", "drop_table_and_rows"];
const LONG = parts.join("__");
const SHORT = /^warehouse-tools__analytics-database__dro-[0-9a-f]{8}$/;

function nameWith(file: string, text: string) {
  const workspace = scratchWorkspace();
  mkdirSync(dirname(join(workspace.root, file)), { recursive: true });
  writeFileSync(join(workspace.root, file), text);
  const warn = vi.fn();
  const [name] = toolNames([{ parts, kind: "server" }], workspace, warn).keys();
  return { name, warnings: warn.mock.calls.flat() };
}

test.each(["{}", '{"deny":["mcp__plugseal__warehouse-tools__*", "*"]}'])(
  "a long name is cut to 49 characters under %s",
  (text) => {
    const { name, warnings } = nameWith(".claude/settings.json", text);
    expect(name).toMatch(SHORT);
    expect(`mcp__plugseal__${name}`).toHaveLength(64);
    expect(warnings).toEqual([]);
  },
);

test.each([
  [".claude/settings.json", `\ufeff{"permissions":{"deny":["mcp__plugseal__${LONG}"]}}\r\n`],
  [".claude/settings.local.json", '{"permissions":{"ask":["mcp__plugseal__*drop_table*"]}}'],
  [".codex/config.toml", `[mcp_servers.plugseal]\ndisabled_tools = ["${LONG}"]`],
  [".gemini/settings.json", `{"tools":{"exclude":["mcp_plugseal_${LONG}"]}}`],
  ["opencode.json", `{"permission":{"plugseal_${LONG}":"deny"}}`],
  [".cursor/cli.json", `{"permissions":{"deny":["Mcp(plugseal:${LONG})"]}}`],
])("it stays while a rule in %s needs it", (file, text) => {
  const { name, warnings } = nameWith(file, text);
  expect(name).toBe(LONG);
  expect(warnings).toEqual([
    expect.stringContaining("Write warehouse-tools__analytics-database__dro-"),
  ]);
});
