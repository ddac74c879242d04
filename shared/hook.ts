import type { Declared, Placeholders } from "./extension.ts";
/** A command that an agent runs on one of its events. */
export interface HookContribution extends Declared {
  kind: "hook";
  name: string;
  /** In Claude Code's and Codex's spelling, such as `PreToolUse`. */
  event: string;
  matcher?: string;
  /** A shell string, unless `args` is present. */
  command: string;
  args?: string[];
  timeoutSeconds?: number;
  placeholders?: Placeholders;
}
