import type { GitHubServer } from "../../electron/testing/github/server.ts";
import { skillText } from "./packages.ts";

const json = (value: unknown) => JSON.stringify(value, null, 2);

/** A Claude Code plugin with a remote server, a local one, a hook and a part that is not run. */
const DEPLOY_PLUGIN = {
  ".claude-plugin/plugin.json": json({ name: "deploy", description: "Ships a service." }),
  ".codex-plugin/plugin.json": json({ name: "deploy", description: "Ships a service." }),
  ".mcp.json": json({
    mcpServers: {
      tracker: {
        type: "http",
        url: "https://tracker.example.invalid/mcp",
        headers: { Authorization: `Bearer \${TRACKER_TOKEN}` },
      },
      logs: { command: "node", args: ["logs.mjs"], env: { LOG_LEVEL: "debug" } },
    },
  }),
  "hooks/hooks.json": json({
    hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "echo hi" }] }] },
  }),
  ".lsp.json": json({ go: { command: "gopls" } }),
  "logs.mjs": "",
};

/** `acme/market` lists a plugin of its own, one in `other/deploy`, and one that cannot be had. */
export function createMarketplace(github: GitHubServer): void {
  github.create("other/deploy", DEPLOY_PLUGIN, { archived: true });
  const plugins = [
    { name: "writer", description: "Drafts documents.", source: "./plugins/writer" },
    {
      name: "deploy",
      description: "Ships a service.",
      source: { source: "github", repo: "other/deploy" },
    },
    { name: "escape", source: "../outside" },
  ];
  github.create(
    "acme/market",
    {
      ".claude-plugin/marketplace.json": json({ name: "market", owner: { name: "Acme" }, plugins }),
      "plugins/writer/.claude-plugin/plugin.json": json({ name: "writer" }),
      "plugins/writer/skills/outline/SKILL.md": skillText("outline", "Outlines a document."),
    },
    { description: "Plugins for everyday work.", stars: 1280, license: "MIT" },
  );
}
