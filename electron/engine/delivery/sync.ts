import { existsSync } from "node:fs";
import type { AgentId, DeliveryPlan, LinkOptions } from "../../../shared/delivery.ts";
import { type Lock, withLock } from "../base/files/lock.ts";
import { stateText } from "../base/files/write-state.ts";
import { holderOf } from "../base/kin.ts";
import type { Workspace } from "../base/workspace.ts";
import { ChangeLog } from "../state/change/log.ts";
import { recover } from "../state/change/recover.ts";
import { rewriteFile } from "../state/change/rewrite-file.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { readDeliveries } from "../state/deliveries.ts";
import { deliveriesPath, hasDeliveries } from "../state/deliveries-path.ts";
import { writesAnything } from "./apply.ts";
import { followLedger } from "./followers.ts";
import { advanceHandover } from "./handover.ts";
import { type LinkChange, linksAfter, planDelivery, prepareWork } from "./plan.ts";
import { announced, carryOut, updateKin } from "./reconcile.ts";
import { clearRemovedWorktrees } from "./removed-worktrees.ts";

async function reconcileOne(
  workspace: Workspace,
  change: LinkChange,
  lock: Lock,
): Promise<DeliveryPlan> {
  await recover(workspace, lock, followLedger);
  advanceHandover(workspace);
  const work = await prepareWork(workspace, change);
  // It holds no steps, and only tells the next run to finish a sync that was cut off.
  const log = writesAnything(work) ? ChangeLog.begin(workspace, lock) : undefined;
  return carryOut(workspace, work, lock).finally(() => log?.end());
}

function reconcileUnderLock(workspace: Workspace, change: LinkChange = {}): Promise<DeliveryPlan> {
  if (change.link === undefined && !hasDeliveries(workspace)) {
    return planDelivery(workspace);
  }
  return withLock(workspace.home, async (lock) => {
    const isLinkChange = (change.link ?? change.unlink) !== undefined;
    // A worktree's links are its project's.
    if (workspace.worktree !== undefined && isLinkChange) {
      await reconcileOne(workspace.worktree.project, change, lock);
    }
    const isNew = !existsSync(deliveriesPath(workspace));
    const plan = await reconcileOne(workspace, change, lock);
    if (!workspace.personal && (isNew || !change.stepsOnly)) {
      await clearRemovedWorktrees(holderOf(workspace));
    }
    // A worktree syncs only itself, so that making one costs the same however many there are.
    if (isLinkChange || !(change.stepsOnly || workspace.worktree)) {
      await updateKin(workspace, lock);
    }
    return plan;
  });
}

export function linkAgent(
  workspace: Workspace,
  agent: AgentId,
  options: Partial<LinkOptions> = {},
): Promise<DeliveryPlan> {
  return reconcileUnderLock(workspace, { link: [agent], options });
}

/** Links as a step of a change, so that the deliveries which follow its commit include them. */
export async function linkWithin(transaction: Transaction, agents: AgentId[]): Promise<void> {
  const { journal, log } = transaction;
  const workspace = holderOf(transaction.workspace);
  const state = readDeliveries(workspace);
  const added = agents.filter((agent) => !state.links.some((link) => link.agent === agent));
  if (added.length > 0) {
    advanceHandover(workspace);
    const linked = { ...state, links: linksAfter(state.links, { link: added }) };
    await rewriteFile(log, deliveriesPath(workspace), stateText(linked), 0o600);
    journal.push(...added.map((agent) => ({ kind: "linked", detail: { agent } }) as const));
  }
}

export function unlinkAgent(workspace: Workspace, agent: AgentId): Promise<DeliveryPlan> {
  return reconcileUnderLock(workspace, { unlink: [agent] });
}

export function syncDeliveries(workspace: Workspace): Promise<DeliveryPlan> {
  return reconcileUnderLock(workspace);
}

export function syncSteps(workspace: Workspace): Promise<DeliveryPlan> {
  return reconcileUnderLock(workspace, { stepsOnly: true });
}

/** For drift. It touches neither the ledger nor the extensions, so no watcher fires for it. */
export async function syncIfLinked(workspace: Workspace): Promise<DeliveryPlan | undefined> {
  return hasDeliveries(workspace) ? announced(await syncSteps(workspace)) : undefined;
}
