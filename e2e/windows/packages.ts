import { skillText } from "../support/packages.ts";
import type { Windows } from "./windows.ts";

const GUARD = `const { command } = JSON.parse(require("node:fs").readFileSync(0, "utf8")).tool_input;
if (command.includes("rm -rf")) {
  console.error("Too destructive: " + command);
  process.exit(2);
}`;

export function writeSkill(windows: Windows, body: string): string {
  const files = { "SKILL.md": skillText("tidy", "Tidies.", body), "笔记/a b.md": body };
  return windows.write(`${body}\\tidy`, files);
}

/** A plugin whose guard denies `rm -rf`. It starts without a shell, since Wine has no bash. */
export function writeGuard(windows: Windows): string {
  const hook = { type: "command", command: "node", args: [`\${CLAUDE_PLUGIN_ROOT}/guard.cjs`] };
  const manifest = { name: "careful", hooks: { PreToolUse: [{ hooks: [hook] }] } };
  const files = { ".claude-plugin/plugin.json": JSON.stringify(manifest), "guard.cjs": GUARD };
  return windows.write("careful", files);
}

export function bashCall(cwd: string, command: string): string {
  const event = { hook_event_name: "PreToolUse", cwd, tool_name: "Bash" };
  return JSON.stringify({ ...event, tool_input: { command } });
}

/** The line that an agent's config has for the moment before a call. */
export function hookLine(windows: Windows, ...config: string[]): string {
  return JSON.parse(windows.read(...config)).hooks.PreToolUse[0].hooks[0].command;
}
