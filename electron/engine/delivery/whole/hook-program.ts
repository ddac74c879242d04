import type { CommandHandler, HookSetting } from "../../../../shared/hook.ts";

const IS_WINDOWS = process.platform === "win32";
const QUOTING = /['"`\\]|<</;
const VARIABLE = /\$\{\w+\}|\$\w+/g;

/** What Claude Code and Codex wait for a hook that names no time. */
const DEFAULT_SECONDS = 600;

export function secondsOf({ timeoutSeconds = DEFAULT_SECONDS }: HookSetting): number {
  return timeoutSeconds;
}

/** Many commands leave a folder unquoted. Where nothing is quoted, quoting it is sure to be right. */
function withQuotedFolders({ command, placeholders = {} }: CommandHandler): string {
  return QUOTING.test(command)
    ? command
    : command.replace(VARIABLE, (each) => (each in placeholders ? `"${each}"` : each));
}

/** The words that start a command. `shell` is by default the one that Claude Code takes. */
export function programOf(
  hook: CommandHandler,
  shell: [string, ...string[]] = [IS_WINDOWS ? "bash" : "/bin/sh"],
): [string, ...string[]] {
  if (hook.args !== undefined) {
    return [hook.command, ...hook.args];
  }
  if (hook.shell === "powershell") {
    const script = hook.command.replace(/\$\{(CLAUDE_\w+)\}/g, "$${env:$1}");
    return [
      IS_WINDOWS ? "powershell" : "pwsh",
      "-NoProfile",
      "-NonInteractive",
      "-Command",
      script,
    ];
  }
  return [...shell, "-c", withQuotedFolders(hook)];
}
