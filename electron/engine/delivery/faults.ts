import type { DeliveryFault } from "../../../shared/delivery.ts";
import type { Workspace } from "../base/workspace.ts";
import { hasDeliveries } from "../state/deliveries-path.ts";
import { planDelivery } from "./plan.ts";
import { faultOfStep } from "./wording.ts";

/** Every way in which the linked agents' folders differ from what is approved. Only reads. */
export async function deliveryFaults(workspace: Workspace): Promise<DeliveryFault[]> {
  return hasDeliveries(workspace)
    ? (await planDelivery(workspace, { stepsOnly: true })).steps.map(faultOfStep)
    : [];
}
