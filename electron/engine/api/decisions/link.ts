import type { AgentId, DeliveryPlan, LinkOptions } from "../../../../shared/delivery.ts";
import { requireAgent } from "../../agents/table.ts";
import { planDelivery } from "../../delivery/plan.ts";
import { linkAgent } from "../../delivery/sync.ts";
import type { Context, Plan } from "../decide.ts";

export interface LinkIntent extends Partial<LinkOptions> {
  agent: string;
}

/** A link lets Plugseal write into another program's files. */
export function planLink(
  { workspace }: Context,
  { agent: name, builtIn }: LinkIntent,
): Plan<true, DeliveryPlan> & { agent: AgentId; show(): Promise<DeliveryPlan> } {
  const agent = requireAgent(name);
  const options = { builtIn };
  return {
    agent,
    show: () => planDelivery(workspace, { link: [agent], options }),
    carryOut: () => linkAgent(workspace, agent, options),
  };
}
