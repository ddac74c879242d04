import { agentName } from "../../../../shared/agent-names.ts";
import type { AgentId, AgentStatus } from "../../../../shared/delivery.ts";
import { ADAPTERS } from "../../agents/table.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import type { Link } from "../../state/deliveries-schema.ts";
import { hooksSwitchedOff } from "../cautions.ts";
import { awaitedTrust } from "../restrictions.ts";

const UNCHECKED =
  "so a delivered file that was edited while Plugseal was closed can reach its model.";

function hasStartEntry(workspace: Workspace, agent: AgentId, event: string): boolean {
  return readDeliveries(workspace).entries.some(
    ({ name, agents }) => name === `hooks.${event}` && agents.includes(agent),
  );
}

/** Why the agent runs no check at all, to follow its name. */
function whyNoCheck(workspace: Workspace, link: Link): string | undefined {
  if (!hasStartEntry(workspace, link.agent, ADAPTERS[link.agent].checks.events.start)) {
    return "gets Plugseal's check only with the next sync";
  }
  if (hooksSwitchedOff(workspace, link) !== undefined) {
    return "has its hooks switched off";
  }
  return awaitedTrust(workspace, link).hooks
    ? "skips Plugseal's check until you trust its hooks"
    : undefined;
}

/** Whether a linked agent checks its deliveries as it starts, and what gets past that. */
export function coverageOf(
  workspace: Workspace,
  link: Link,
): Pick<AgentStatus, "startCheck" | "notCovered"> {
  const why = whyNoCheck(workspace, link);
  const gap = why === undefined ? ADAPTERS[link.agent].checks.gap : `${why}, ${UNCHECKED}`;
  return { startCheck: why === undefined, notCovered: gap && `${agentName(link.agent)} ${gap}` };
}
