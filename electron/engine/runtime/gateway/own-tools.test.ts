import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installKit } from "../../../testing/local-tools.ts";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { scratchWorkspace } from "../../../testing/workspace.ts";
import { linkAgent } from "../../delivery/sync.ts";
import { takesOverQuestion } from "./who-asks.ts";

const permissions = ["shell.execute"];
const ALIASES = {
  manifestVersion: 1,
  id: "my-kit",
  name: "Kit",
  version: "1.0.0",
  description: "Runs commands.",
  permissions,
  contributions: ["tools"],
  tools: [{ name: "run", description: "Run.", target: "bash", permissions }],
};

test("an agent is told not to ask about an alias only for input that Plugseal asks about", async () => {
  const workspace = scratchWorkspace();
  const folder = writeFiles(scratchFolder(), { "plugin.json": JSON.stringify(ALIASES) });
  await installKit(workspace, folder);
  await linkAgent(workspace, "codex");
  writeFiles(workspace.home, { "config.toml": '[permission.bash]\n"ls" = "allow"\n' });
  const isTold = (tool: string, command: string) =>
    takesOverQuestion(workspace, "codex", { tool, input: { command } });
  expect(readFileSync(join(workspace.root, ".codex/hooks.json"), "utf8")).toContain("--who-asks");
  expect(await isTold("mcp__plugseal__my_kit__run", "make")).toBe(true);
  expect(await isTold("mcp__plugseal__my_kit__run", "ls")).toBe(false);
  expect(await isTold("mcp__plugseal__my_kit__other", "make")).toBe(false);

  writeFiles(workspace.root, { ".codex/config.toml": '[mcp_servers.plugseal]\ncommand = "x"\n' });
  expect(await isTold("mcp__plugseal__my_kit__run", "make")).toBe(false);
});

test("an agent is told not to ask about a local tool, until a rule allows it", async () => {
  const workspace = scratchWorkspace();
  await installKit(workspace, { tools: { probe: {} } });
  await linkAgent(workspace, "codex");
  const isTold = () => takesOverQuestion(workspace, "codex", { tool: "mcp__plugseal__kit__probe" });
  expect(await isTold()).toBe(true);
  writeFiles(workspace.home, { "config.toml": '[permission]\nmcp = "allow"\n' });
  expect(await isTold()).toBe(false);
});
