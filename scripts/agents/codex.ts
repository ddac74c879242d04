import { join } from "node:path";
import { askCodex } from "./app-server.ts";
import type { Client } from "./client.ts";
import { writeFile } from "./sandbox.ts";

interface ServerStatus {
  name: string;
  serverInfo: object | null;
}

export const codex: Client = {
  id: "codex",
  packageName: "@openai/codex",
  version: "0.177.3",
  command: (modules) => [process.execPath, join(modules, ".bin", "codex")],
  prepare({ home, project }, scope) {
    const trust = `# Mine\n[projects.${JSON.stringify(project)}]\ntrust_level = "trusted"\n`;
    const user = writeFile(join(home, ".codex", "config.toml"), trust);
    const local = writeFile(join(project, ".codex", "config.toml"), "# Ours\r\n[features]");
    return scope === "project" ? local : user;
  },
  hasSkill: ({ client }, name) =>
    client(["debug", "prompt-input", "hi"]).stdout.includes(`/${name}/SKILL.md`),
  async gateway(sandbox) {
    const listed: { name: string }[] = JSON.parse(sandbox.client(["mcp", "list", "--json"]).stdout);
    if (!listed.some(({ name }) => name === "plugseal")) {
      return "absent";
    }
    const { data } = await askCodex<{ data: ServerStatus[] }>(sandbox, "mcpServerStatus/list", {});
    const server = data.find(({ name }) => name === "plugseal");
    if (server === undefined) {
      return "configured";
    }
    return server.serverInfo === null ? "failed" : "connected";
  },
  // Outside a conversation, Codex starts only the user's own servers.
  linked: { project: "configured", Personal: "connected" },
};
