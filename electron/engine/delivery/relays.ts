import type { AgentId } from "../../../shared/delivery.ts";
import { ADAPTERS } from "../agents/table.ts";
import type { Workspace } from "../base/workspace.ts";
import { launcherPath } from "./launcher.ts";

/** What an agent starts in place of one of a plugin's servers. */
export function relayEntry(
  workspace: Workspace,
  agent: AgentId,
  { id, server }: { id: string; server: string },
): object {
  // Personal's serves whichever project the agent was started in.
  const where = workspace.personal ? [] : ["-C", workspace.root];
  return ADAPTERS[agent].serverEntry(launcherPath(workspace.home), ["serve", id, server, ...where]);
}
