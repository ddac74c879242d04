import type { AgentLink, AgentStatus, DeliveryPlan } from "../../../../shared/delivery.ts";
import type { CallInput } from "../../../../shared/ipc.ts";
import type { Workspace } from "../../base/workspace.ts";
import { listAgents } from "../../delivery/list-agents.ts";
import { planDelivery } from "../../delivery/plan.ts";
import { linkAgent, syncDeliveries, unlinkAgent } from "../../delivery/sync.ts";
import type { Confirm } from "../question.ts";

/** The Agents panel. A link lets Plugseal write into another program's files, so it is confirmed. */
export class Agents {
  readonly #workspace: Workspace;
  readonly #confirm: Confirm;

  constructor(workspace: Workspace, confirm: Confirm) {
    this.#workspace = workspace;
    this.#confirm = confirm;
  }

  list(): AgentStatus[] {
    return listAgents(this.#workspace);
  }

  planSync(): Promise<DeliveryPlan> {
    return planDelivery(this.#workspace);
  }

  planLink({ agent, ...options }: AgentLink): Promise<DeliveryPlan> {
    return planDelivery(this.#workspace, { link: [agent], options });
  }

  planUnlink({ agent }: CallInput<"planUnlink">): Promise<DeliveryPlan> {
    return planDelivery(this.#workspace, { unlink: [agent] });
  }

  async link(link: AgentLink): Promise<DeliveryPlan | null> {
    const { agent, ...options } = link;
    const { steps } = await this.planLink(link);
    const workspace = this.#workspace.name;
    if (!(await this.#confirm({ action: "link", agent, workspace, steps }))) {
      return null;
    }
    return linkAgent(this.#workspace, agent, options);
  }

  unlink({ agent }: CallInput<"unlinkAgent">): Promise<DeliveryPlan> {
    return unlinkAgent(this.#workspace, agent);
  }

  sync(): Promise<DeliveryPlan> {
    return syncDeliveries(this.#workspace);
  }
}
