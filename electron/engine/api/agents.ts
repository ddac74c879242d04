import type { AgentId } from "../../../shared/delivery.ts";
import type { ToolHook } from "../../../shared/local-tool.ts";
import { HOOK_AGENTS } from "../agents/table.ts";
import { hookSupport } from "../delivery/hook-support.ts";

/** What a hook becomes in each agent that runs hooks. */
export function supportByAgent(hook: ToolHook): [AgentId, ReturnType<typeof hookSupport>][] {
  return HOOK_AGENTS.map((agent) => [agent, hookSupport(hook, agent)]);
}
