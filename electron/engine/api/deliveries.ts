import type { AgentId, DeliveryPlan } from "../../../shared/delivery.ts";
import { requireAgent } from "../agents/table.ts";
import type { Workspace } from "../base/workspace.ts";
import { coverageOf } from "../delivery/check/coverage.ts";
import { incompleteNow, incompleteStates } from "../delivery/incomplete.ts";
import { listAgents } from "../delivery/list-agents.ts";
import { deliveryOverview, deliveryStatuses, planDelivery } from "../delivery/plan.ts";
import { planFor } from "../delivery/plan-for.ts";
import { syncDeliveries, unlinkAgent } from "../delivery/sync.ts";
import { readDeliveries } from "../state/deliveries.ts";
import { hasDeliveries } from "../state/deliveries-path.ts";

export { deliveryOverview, incompleteNow, incompleteStates, listAgents, syncDeliveries };

/** What a sync would do, for all linked agents or as if this one were linked. */
export function previewSync(workspace: Workspace, agent?: string): Promise<DeliveryPlan> {
  return agent === undefined ? planDelivery(workspace) : planFor(workspace, requireAgent(agent));
}

export async function unlink(
  workspace: Workspace,
  name: string,
  dryRun: boolean = false,
): Promise<{ agent: AgentId; plan: DeliveryPlan }> {
  const agent = requireAgent(name);
  const plan = dryRun
    ? planDelivery(workspace, { unlink: [agent] })
    : unlinkAgent(workspace, agent);
  return { agent, plan: await plan };
}

export async function readStatuses(
  workspace: Workspace,
): Promise<{ isLinked: boolean; statuses: DeliveryPlan["packages"]; notCovered: string[] }> {
  const { links } = readDeliveries(workspace);
  return {
    isLinked: hasDeliveries(workspace),
    statuses: await deliveryStatuses(workspace),
    notCovered: links.flatMap((link) => coverageOf(workspace, link).notCovered ?? []),
  };
}
