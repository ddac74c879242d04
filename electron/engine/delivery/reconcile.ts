import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { agentsOf, type DeliveryPlan } from "../../../shared/delivery.ts";
import { runsPlugins } from "../agents/hooking.ts";
import type { Lock } from "../base/files/lock.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { kinOf } from "../base/kin.ts";
import { announce } from "../base/notices.ts";
import { openWorkspace, type Workspace } from "../base/workspace.ts";
import { readDeliveries, readDeliveriesAt } from "../state/deliveries.ts";
import { allDeliveriesPaths, deliveriesPath, hasDeliveries } from "../state/deliveries-path.ts";
import { appendToJournal, type JournalEntry } from "../state/journal/journal.ts";
import { moveDeliveries } from "../state/moves/rebase.ts";
import { applyWork } from "./apply.ts";
import { editsIn, recordRepairs } from "./check/repairs.ts";
import { writeLiveHooks } from "./guard-list.ts";
import { advanceHandover, announceMove, endHandover } from "./handover.ts";
import { hookEntries } from "./hook-entries.ts";
import { hasWholePlugins } from "./live-hooks.ts";
import { describeWork, prepareWork, type Work } from "./plan.ts";
import { Survey } from "./survey.ts";
import { gatewayEntries } from "./wanted-entries.ts";
import { marketplaceEntries } from "./whole/marketplace.ts";
import { tidyMarketplace } from "./whole/upkeep.ts";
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
  const edits = editsIn(work);
  // Before, in case of a kill, and after, for an agent that starts in between.
  await recordRepairs(workspace, edits);
  await applyWork(workspace, work, lock).finally(() => recordRepairs(workspace, edits));
  const hadWholePlugins = hasWholePlugins(workspace);
  const hasThem = work.links.some(({ agent }) => runsPlugins(agent));
  writeLiveHooks(workspace, hasThem);
  if (!hasThem) {
    endHandover(workspace);
  } else if (!hadWholePlugins) {
    announceMove(workspace);
  }
  // The deliveries stand whether or not old copies can be cleared away.
  await tidyMarketplace(workspace, readDeliveries(workspace), work.state).catch((error: unknown) =>
    announce(expectedFailure(error)),
  );
  if (
    hasThem !== hadWholePlugins ||
    work.copies.changes.some(({ step }) => step.kind === "marketplace")
  ) {
    await updateProjects(workspace, lock);
  }
  return describeWork(work, true);
}

async function reconcile(workspace: Workspace, lock: Lock): Promise<DeliveryPlan> {
  advanceHandover(workspace);
  return carryOut(workspace, await prepareWork(workspace, { stepsOnly: true }), lock);
}

/** Turns conflicts and edits into notices, for a sync that nobody asked for. */
export function announced(plan: DeliveryPlan): DeliveryPlan {
  for (const notice of noticesOf(plan)) {
    announce(notice);
  }
  return plan;
}

/** Personal is also served in projects, which register its events and gateway, and hide its twins. */
async function updateEntriesOf(stateFile: string, lock: Lock): Promise<void> {
  const state = readDeliveriesAt(stateFile);
  if (state === undefined || !existsSync(state.workspace)) {
    return;
  }
  const project = openWorkspace(state.workspace);
  const wanted = state.links.flatMap((link) => [
    ...hookEntries(project, link),
    ...marketplaceEntries(project, link, state.offers),
  ]);
  const owned = state.entries.filter(({ kind }) =>
    ["hook", "permission", "marketplace"].includes(kind),
  );
  const [wantedText, ownedText] = [wanted, owned.map(({ receipt }) => receipt)].map((entries) =>
    entries
      .map(({ entry }) => JSON.stringify("value" in entry && [entry.path, entry.value]))
      .sort()
      .join(),
  );
  const [wantedGateways, ownedGateways] = [
    gatewayEntries(new Survey(project, state.links), state.offers),
    state.entries.filter(({ kind }) => kind === "gateway"),
  ].map((entries) => agentsOf(entries).join());
  const isBehind = wantedText !== ownedText || wantedGateways !== ownedGateways;
  if (isBehind && hasDeliveries(project)) {
    announced(await reconcile(project, lock));
  }
}

/** Brings the agents' folders in line with a commit. */
export async function followCommit(workspace: Workspace, lock: Lock): Promise<void> {
  if (hasDeliveries(workspace)) {
    announced(await reconcile(workspace, lock));
  }
  await updateKin(workspace, lock);
  await updateProjects(workspace, lock);
}

/** A project and its worktrees share approvals and links. A fault in one does not stop the rest. */
export async function updateKin(workspace: Workspace, lock: Lock): Promise<void> {
  for (const other of kinOf(workspace).filter(hasDeliveries)) {
    // It may have been moved along with this one, and not been seen since.
    await moveDeliveries(other)
      .then(() => reconcile(other, lock))
      .then(
        (plan) => announced(withFullPaths(other, plan)),
        (error: unknown) => announce(expectedFailure(error)),
      );
  }
}

function withFullPaths({ root }: Workspace, plan: DeliveryPlan): DeliveryPlan {
  return {
    ...plan,
    steps: plan.steps.map((step) => ({ ...step, path: resolve(root, step.path) })),
  };
}

async function updateProjects(workspace: Workspace, lock: Lock): Promise<void> {
  const all = workspace.personal ? allDeliveriesPaths(workspace.home) : [];
  for (const stateFile of all.filter((path) => path !== deliveriesPath(workspace))) {
    await updateEntriesOf(stateFile, lock).catch((error: unknown) =>
      announce(expectedFailure(error)),
    );
  }
}
