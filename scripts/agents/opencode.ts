import { join } from "node:path";
import type { Client } from "./client.ts";
import { writeFile } from "./sandbox.ts";

// OpenCode would add a missing `$schema` itself, and so change the file.
const CONFIG = `{
    "$schema": "https://opencode.ai/config.json",
    // Mine
    "autoupdate": false,
}
`;

export const opencode: Client = {
  id: "opencode",
  packageName: "opencode-ai",
  version: "1.19.5",
  // The package's own command is put in place by an install script, which is not run.
  command: (modules) => [join(modules, `opencode-linux-${process.arch}`, "bin", "opencode")],
  prepare({ home, project }, scope) {
    const folder = scope === "project" ? project : join(home, ".config", "opencode");
    return writeFile(join(folder, "opencode.jsonc"), CONFIG);
  },
  hasSkill({ client }, name) {
    const skills: { name: string }[] = JSON.parse(client(["debug", "skill"]).stdout);
    return skills.some((skill) => skill.name === name);
  },
  gateway({ client }) {
    const status = /^\S+ +\S+ plugseal (.+)$/m.exec(client(["mcp", "list"]).stdout)?.[1];
    if (status === undefined) {
      return "absent";
    }
    return status === "connected" ? "connected" : "failed";
  },
  linked: { project: "connected", Personal: "connected" },
};
