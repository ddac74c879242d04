import type { AgentId, DeliveryPlan, LinkOptions } from "../../../shared/delivery.ts";
import { ChangeLog } from "../change/log.ts";
import { recover } from "../change/recover.ts";
import { withLock } from "../files/lock.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { writesAnything } from "./apply.ts";
import { hasDeliveries } from "./deliveries-path.ts";
import { type LinkChange, planDelivery, prepareWork } from "./plan.ts";
import { announced, carryOut } from "./reconcile.ts";

function reconcileUnderLock(workspace: Workspace, change: LinkChange = {}): Promise<DeliveryPlan> {
  if (change.link === undefined && !hasDeliveries(workspace)) {
    return planDelivery(workspace);
  }
  return withLock(workspace.home, async (lock) => {
    await recover(workspace, lock);
    const work = await prepareWork(workspace, change);
    // It holds no steps, and only tells the next run to finish a sync that was cut off.
    const log = writesAnything(work) ? ChangeLog.begin(workspace, lock) : undefined;
    return carryOut(workspace, work).finally(() => log?.end());
  });
}

export function linkAgent(
  workspace: Workspace,
  agent: AgentId,
  options: Partial<LinkOptions> = {},
): Promise<DeliveryPlan> {
  return reconcileUnderLock(workspace, { link: [agent], options });
}

export function unlinkAgent(workspace: Workspace, agent: AgentId): Promise<DeliveryPlan> {
  return reconcileUnderLock(workspace, { unlink: [agent] });
}

export function syncDeliveries(workspace: Workspace): Promise<DeliveryPlan> {
  return reconcileUnderLock(workspace);
}

/** For drift. It touches neither the ledger nor the extensions, so no watcher fires for it. */
export async function syncIfLinked(workspace: Workspace): Promise<DeliveryPlan | undefined> {
  return hasDeliveries(workspace) ? announced(await syncDeliveries(workspace)) : undefined;
}
