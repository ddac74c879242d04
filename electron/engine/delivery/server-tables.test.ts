import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../../testing/scratch.ts";
import { scratchWorkspace } from "../../testing/workspace.ts";
import { findServerEntries } from "./inventory/server-entries.ts";
import { linkAgent, unlinkAgent } from "./sync.ts";

const desk = { type: "local", command: ["desk"] };

test.each([
  ["opencode.json", { servers: { desk }, timeout: { startup: 5 } }, "desk", "servers"],
  [".opencode/opencode.json", { desk }, "desk", undefined],
  ["opencode.json", { servers: desk }, "servers", undefined],
])("OpenCode's %s with %j", async (path, mcp, name, inner) => {
  const workspace = scratchWorkspace();
  const saved = JSON.stringify({ mcp }, null, 2);
  const text = () => readFileSync(join(workspace.root, path), "utf8");
  writeFiles(workspace.root, { [path]: saved });

  await linkAgent(workspace, "opencode");
  const written = JSON.parse(text()).mcp;
  expect((inner ? written[inner] : written).plugseal.type).toBe("local");
  const unreadable = [];
  expect(findServerEntries(workspace, unreadable)).toMatchObject([{ name, value: desk }]);
  expect(unreadable).toEqual([]);

  await unlinkAgent(workspace, "opencode");
  expect(text()).toBe(saved);
});
