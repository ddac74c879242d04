import type { AgentId } from "../../../shared/delivery.ts";
import type { Adapter } from "./adapter.ts";
import {
  CLAUDE_CHECKS,
  CODEX_CHECKS,
  COPILOT_CHECKS,
  CURSOR_CHECKS,
  GEMINI_CHECKS,
  OPENCODE_CHECKS,
} from "./checks.ts";
import { CLAUDE_HOOKS, CODEX_HOOKS } from "./hooks.ts";

/** The part of each descriptor that a hook needs. It loads without the readers of configs. */
export const HOOKING: Record<AgentId, Pick<Adapter, "hooks" | "checks">> = {
  claude: { hooks: CLAUDE_HOOKS, checks: CLAUDE_CHECKS },
  codex: { hooks: CODEX_HOOKS, checks: CODEX_CHECKS },
  gemini: { checks: GEMINI_CHECKS },
  cursor: { checks: CURSOR_CHECKS },
  copilot: { checks: COPILOT_CHECKS },
  opencode: { checks: OPENCODE_CHECKS },
};

/** Whether an agent is given whole plugins, and runs their hooks itself. */
export function runsPlugins(agent: AgentId): boolean {
  return HOOKING[agent].hooks?.runsPlugins === true;
}

/** The agent in whose layout a whole plugin is copied, and whose rules its hooks follow. */
export const WHOLE_AGENT: AgentId = "claude";
