import { commandLine } from "./command-line.ts";
import type { Declared, Placeholders } from "./extension.ts";

export interface CommandHandler {
  type?: "command";
  /** A shell string, unless `args` is present. */
  command: string;
  args?: string[];
  shell?: "bash" | "powershell";
  placeholders?: Placeholders;
  async?: boolean;
  /** It runs in the background, and wakes the model by exiting with 2. */
  asyncRewake?: boolean;
  rewakeMessage?: string;
  rewakeSummary?: string;
}

export interface HttpHandler {
  type: "http";
  url: string;
  headers?: Record<string, string>;
  /** The variables that its headers may be filled from. */
  allowedEnvVars?: string[];
}

interface ModelHandler {
  type: "prompt" | "agent";
  prompt: string;
  model?: string;
  continueOnBlock?: boolean;
}

interface McpToolHandler {
  type: "mcp_tool";
  server: string;
  tool: string;
  input?: Record<string, unknown>;
}

/** What a hook does. The fields have the names that Claude Code gives them. */
export type Handler = CommandHandler | HttpHandler | ModelHandler | McpToolHandler;

export interface HookSetting extends Declared {
  kind: "hook";
  /** In Claude Code's and Codex's spelling, such as `PreToolUse`. */
  event: string;
  matcher?: string;
  /** A permission rule that the call must fit, such as `Bash(git *)`. */
  if?: string;
  timeoutSeconds?: number;
  once?: boolean;
  statusMessage?: string;
  /** `block` where its author wants a failure to count as a no. */
  onFailure?: string;
}

/** Something that an agent does on one of its events. */
export type HookContribution = HookSetting & Handler & { name: string };

export type CommandHook = HookContribution & CommandHandler;

export function runsCommand<Hook extends Handler>(hook: Hook): hook is Hook & CommandHandler {
  return "command" in hook;
}

export function runsInBackground(hook: Handler): boolean {
  return runsCommand(hook) && (hook.async === true || hook.asyncRewake === true);
}

/** What it does, by a label for each part. */
export function handlerFacts(hook: Handler): Record<string, string | undefined> {
  switch (hook.type) {
    case "http": {
      const headers = Object.entries(hook.headers ?? {}).map(([name, text]) => `${name}: ${text}`);
      return {
        "Posts to": hook.url,
        Headers: headers.join("\n") || undefined,
        "May send the variables": hook.allowedEnvVars?.join(", ") || undefined,
      };
    }
    case "prompt":
    case "agent":
      return { Prompt: hook.prompt, Model: hook.model };
    case "mcp_tool":
      return { Server: hook.server, Tool: hook.tool, Input: JSON.stringify(hook.input) };
    default:
      return hook.args === undefined
        ? { "Shell command": hook.command }
        : { Command: commandLine([hook.command, ...hook.args]) };
  }
}
