import type { AgentId, DeliveryPlan, LinkOptions } from "../../../shared/delivery.ts";
import { withLock } from "../files/lock.ts";
import { appendToJournal, type JournalEntry } from "../trust/journal.ts";
import { announce } from "../workspace/notices.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { applyWork } from "./apply.ts";
import { hasDeliveries } from "./deliveries-path.ts";
import { describeWork, type LinkChange, planDelivery, prepareWork, type Work } from "./plan.ts";
import { noticesOf } from "./wording.ts";

function journalLinks(workspace: Workspace, { state, links }: Work): void {
  const before = state.links.map((link) => link.agent);
  const after = links.map((link) => link.agent);
  const entries = [...before, ...after]
    .filter((agent) => before.includes(agent) !== after.includes(agent))
    .map((agent): JournalEntry => {
      return { kind: after.includes(agent) ? "linked" : "unlinked", detail: { agent } };
    });
  if (entries.length > 0) {
    appendToJournal(workspace, entries);
  }
}

/** For a caller that holds the lock. Conflicts are in the result, and are not thrown. */
export async function reconcile(
  workspace: Workspace,
  change: LinkChange = {},
): Promise<DeliveryPlan> {
  const work = await prepareWork(workspace, change);
  journalLinks(workspace, work);
  await applyWork(workspace, work);
  return describeWork(work, true);
}

function reconcileUnderLock(workspace: Workspace, change: LinkChange = {}): Promise<DeliveryPlan> {
  return change.link !== undefined || hasDeliveries(workspace)
    ? withLock(workspace.home, () => reconcile(workspace, change))
    : planDelivery(workspace);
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

/** Turns conflicts and edits into notices, for a sync that nobody asked for. */
export function announced(plan: DeliveryPlan): DeliveryPlan {
  for (const notice of noticesOf(plan)) {
    announce(notice);
  }
  return plan;
}

/** For drift. It touches neither the ledger nor the extensions, so no watcher fires for it. */
export async function syncIfLinked(workspace: Workspace): Promise<DeliveryPlan | undefined> {
  return hasDeliveries(workspace) ? announced(await syncDeliveries(workspace)) : undefined;
}
