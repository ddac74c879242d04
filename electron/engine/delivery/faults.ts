import type { DeliveryFault, PlanStep } from "../../../shared/delivery.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { hasDeliveries } from "./deliveries-path.ts";
import { planDelivery } from "./plan.ts";
import { placeOf } from "./wording.ts";

export function faultOfStep(step: PlanStep): DeliveryFault {
  const { action, path, extension, edited, reason } = step;
  const fault = (code: DeliveryFault["code"], state: string): DeliveryFault => {
    return { code, path, extension, message: `${placeOf(step)} ${state}` };
  };
  if (action === "conflict") {
    return fault("delivery-conflict", `is in conflict. ${reason}`);
  }
  if (edited) {
    return fault("delivery-edited", "was edited after it was delivered.");
  }
  if (action === "remove") {
    return fault("delivery-stale", "is still there, and should no longer be.");
  }
  return action === "update"
    ? fault("delivery-stale", "is out of date.")
    : fault("delivery-missing", "is missing.");
}

/** Every way in which the linked agents' folders differ from what is approved. Only reads. */
export async function deliveryFaults(workspace: Workspace): Promise<DeliveryFault[]> {
  return hasDeliveries(workspace) ? (await planDelivery(workspace)).steps.map(faultOfStep) : [];
}
