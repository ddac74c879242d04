import { inPlugin, mcpSpellings } from "../../agents/tool-names.ts";
import type { Workspace } from "../../base/workspace.ts";
import { deliveriesAround } from "../../delivery/server-configs.ts";
import type { Server } from "../../trust/approved.ts";
import { readApprovedTools, type Waiver } from "../../trust/approved-tools.ts";

/** Such a rule can be there for Personal's plugin of the same name, or be left by a failed sync. */
function agentIsToldNotToAsk(
  caller: Workspace,
  { sealed, contribution: { name } }: Server,
): boolean {
  const plugin = sealed.content.extension.tree?.name ?? sealed.id;
  const rules = [name, inPlugin(plugin, name)].flatMap(mcpSpellings);
  return [...deliveriesAround(caller).values()]
    .flatMap(({ entries }) => entries.filter(({ kind }) => kind === "permission"))
    .some((entry) => rules.some((rule) => entry.name.endsWith(`.${rule}`)));
}

/** For an agent's call. It never leaves the question to an agent that Plugseal told not to ask. */
export function waiverFor(caller: Workspace, server: Server, tool: string): Waiver | undefined {
  const { asks, always = [] } = readApprovedTools(server) ?? {};
  if (asks === "agent" && !agentIsToldNotToAsk(caller, server)) {
    return "agent-asks";
  }
  return always.includes(tool) ? "always" : undefined;
}
