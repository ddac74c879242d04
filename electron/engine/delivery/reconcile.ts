import type { DeliveryPlan } from "../../../shared/delivery.ts";
import type { Lock } from "../base/files/lock.ts";
import { announce } from "../base/notices.ts";
import type { Workspace } from "../base/workspace.ts";
import { appendToJournal, type JournalEntry } from "../state/journal/journal.ts";
import { applyWork } from "./apply.ts";
import { describeWork, prepareWork, type Work } from "./plan.ts";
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

/** Conflicts are in the result, and are not thrown. */
export async function carryOut(
  workspace: Workspace,
  work: Work,
  lock: Lock,
): Promise<DeliveryPlan> {
  journalLinks(workspace, work);
  await applyWork(workspace, work, lock);
  return describeWork(work, true);
}

export async function reconcile(workspace: Workspace, lock: Lock): Promise<DeliveryPlan> {
  return carryOut(workspace, await prepareWork(workspace, {}), lock);
}

/** Turns conflicts and edits into notices, for a sync that nobody asked for. */
export function announced(plan: DeliveryPlan): DeliveryPlan {
  for (const notice of noticesOf(plan)) {
    announce(notice);
  }
  return plan;
}
