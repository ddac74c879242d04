// biome-ignore-all lint/suspicious/noTemplateCurlyInString: placeholders as manifests write them
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { INSTALLATION_ROOT } from "../../engine/installation.ts";
import { type Files, packageFolder } from "../scratch.ts";

export const MODERN_SERVER = join(import.meta.dirname, "modern.mjs");

export function officialServer(name: "everything" | "filesystem") {
  return join(INSTALLATION_ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
}

/** The entry for unruly.mjs as sealed code. `hang`, `crash` or `flood-…` first spoils its start. */
export function unruly(...args: string[]) {
  return { command: "node", args: ["unruly.mjs", ...args], env: { TOKEN: "${TOKEN:-}" } };
}

/** The folder of a Claude plugin called `kit`, with these entries in .mcp.json and unruly.mjs. */
export function serverPlugin(mcpServers: Record<string, object>, files: Files = {}) {
  return packageFolder("kit", {
    ".claude-plugin/plugin.json": JSON.stringify({ name: "kit", description: "Has servers." }),
    ".mcp.json": JSON.stringify({ mcpServers }),
    "unruly.mjs": readFileSync(join(import.meta.dirname, "unruly.mjs")),
    ...files,
  });
}

/** A dead process that nobody has reaped yet does not count. */
export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    return (
      process.platform === "win32" ||
      !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).includes("Z")
    );
  } catch {
    return false;
  }
}
