import type { DeliveryFault } from "../../../shared/delivery.ts";
import type { Workspace } from "../base/workspace.ts";
import { hasDeliveries } from "../state/deliveries-path.ts";
import { deleteBytecode } from "./added/inspect.ts";
import { describeWork, prepareWork } from "./plan.ts";
import { faultOfStep } from "./wording.ts";

/** Every way in which the linked agents' folders differ from what is approved. Deletes only bytecode. */
export async function deliveryFaults(workspace: Workspace): Promise<DeliveryFault[]> {
  if (!hasDeliveries(workspace)) {
    return [];
  }
  const work = await prepareWork(workspace, { stepsOnly: true });
  deleteBytecode(work.copies.bytecode);
  return describeWork(work).steps.map(faultOfStep);
}
