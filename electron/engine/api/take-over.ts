import {
  type AgentId,
  agentsOf,
  type DeliveryPlan,
  type PlanStep,
} from "../../../shared/delivery.ts";
import { Refusal } from "../../../shared/failure.ts";
import { joinHints } from "../../../shared/hint.ts";
import type { Adopted } from "../../../shared/inventory.ts";
import { refKey } from "../../../shared/workspace.ts";
import { withLock } from "../base/files/lock.ts";
import type { Workspace } from "../base/workspace.ts";
import { findOriginals } from "../delivery/inventory/list.ts";
import type { Original } from "../delivery/inventory/original.ts";
import { nextSteps } from "../delivery/inventory/plugin-account.ts";
import { takeOriginal } from "../delivery/inventory/take.ts";
import { keyForSecrets, saveSecrets } from "../delivery/inventory/vault.ts";
import { linkAgent, linkWithin, syncDeliveries, unlinkAgent } from "../delivery/sync.ts";
import { examine } from "../review/examine.ts";
import type { Undo } from "../state/change/log.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { readDeliveries } from "../state/deliveries.ts";
import type { VaultKey } from "../state/vault/key.ts";
import { Occupancy } from "../state/workspace/occupancy.ts";
import type { Consent } from "../trust/approve.ts";
import { isApproved } from "../trust/boundaries.ts";
import { SlotIndex, slotNamed } from "../trust/find.ts";
import { rowOf } from "../trust/list.ts";
import { removeWithin } from "./decisions/remove.ts";
import { disableExtensions } from "./disable.ts";
import { type OpenAdoption, stampOf } from "./review-adoption.ts";
import { takeIn } from "./take-in.ts";
import { transact } from "./transact.ts";

interface Taken extends Pick<Adopted, "extension" | "trash" | "pending" | "notes"> {
  /** The steps that put the original back, in order. */
  putBack: Undo[];
  shown: OpenAdoption;
}

/** What was shown, with the answer to it. */
export interface Agreed {
  shown: OpenAdoption;
  consent: Consent;
}

function requireUnchanged(shown: OpenAdoption, [original]: Original[] = []): Original {
  const { workspace } = shown;
  const { name } = shown.adoption.item;
  if (original === undefined || original.error || stampOf(workspace, original) !== shown.stamp) {
    const message = `${name} has changed since it was shown, and was left as it is.`;
    const refusal = new Refusal("source-changed", message, "Review it again.");
    throw refusal.about({ extension: refKey(shown.review) });
  }
  return original;
}

/** The original goes last, once all that it held is safe elsewhere. */
async function takeOver(
  transaction: Transaction,
  { shown, consent }: Agreed,
  original: Original,
  { key, occupancy }: { key?: VaultKey; occupancy: Occupancy },
): Promise<Taken> {
  const { workspace, ledger, journal, log } = transaction;
  const { current, review, adoption } = shown;
  const { extension: row } = await takeIn(transaction, { opened: current, consent, occupancy });
  const slot = slotNamed(workspace, refKey(row), ledger);
  const { record } = slot;
  if (record === undefined) {
    throw new Error("What was taken in has a record.");
  }
  if (Object.keys(original.settings ?? {}).length > 0) {
    record.settings = original.settings;
  }
  if (key !== undefined) {
    await saveSecrets(transaction, key, slot, original);
  }

  await linkWithin(transaction, adoption.link);
  const [trash, putBack] = await log.undoing(() =>
    takeOriginal(transaction, original.holders, record),
  );
  for (const { path } of adoption.item.places) {
    const detail = { extension: refKey(slot), digest: review.digest, file: path };
    journal.push({ kind: "adopted", detail });
  }
  return {
    extension: rowOf(slot, "enabled", review.digest),
    trash,
    pending: examine(current)
      .boundaries.filter((each) => !isApproved(record, each))
      .map(({ id }) => id),
    notes: original.kind === "plugin" ? nextSteps(workspace, current, original) : [],
    putBack,
    shown,
  };
}

/** A tracked path is no failure: the review has said that it waits for git. */
function cutsOff({ adoption, review }: OpenAdoption, step: PlanStep): boolean {
  const { item, tracked } = adoption;
  const switchesItOn = item.kind === "plugin" && step.kind === "marketplace";
  const carriesIt =
    item.kind === "server"
      ? step.kind === "gateway" || step.extension === refKey(review)
      : step.extension === refKey(review) && !tracked.includes(step.path);
  return (
    step.action === "conflict" &&
    (carriesIt || switchesItOn) &&
    step.agents.some((id) => item.agents.includes(id))
  );
}

function undelivered({ steps }: DeliveryPlan, shown: OpenAdoption): Refusal | undefined {
  const conflict = steps.find((step) => cutsOff(shown, step));
  const { name, kind } = shown.adoption.item;
  const otherId = kind === "skill" ? ", or adopt under another id (--as)" : "";
  return (
    conflict &&
    new Refusal(
      "name-taken",
      `${name} was left as it is, because ${conflict.path} cannot be written. ${conflict.reason}`,
      `Resolve that and adopt it again${otherId}.`,
    ).about({ extension: refKey(shown.review) })
  );
}

/** The extensions, with their secrets, are removed only once the originals are back. */
async function giveBack(workspace: Workspace, taken: Taken[], unlink: AgentId[]): Promise<void> {
  const names = taken.map(({ extension }) => refKey(extension));
  await disableExtensions(workspace, names);
  for (const agent of unlink) {
    await unlinkAgent(workspace, agent);
  }
  await withLock(workspace.home, async () => {
    for (const step of taken.flatMap(({ putBack }) => putBack)) {
      await step();
    }
  });
  // Nothing is kept for an undo: the original is in service again.
  await transact(workspace, async (transaction) => {
    for (const slot of new SlotIndex(workspace, transaction.ledger).requireAll(names)) {
      await removeWithin(transaction, slot);
    }
  });
}

async function takeAll(workspace: Workspace, group: Agreed[]): Promise<Taken[]> {
  const hasSecrets = group.some(({ shown }) => shown.adoption.vaulted.length > 0);
  const key = hasSecrets ? await keyForSecrets(workspace.home) : undefined;
  return transact(workspace, async (transaction) => {
    const ids = group.map(({ shown }) => shown.adoption.item.id);
    const found = await findOriginals(workspace, ids);
    const occupancy = new Occupancy(workspace, transaction.ledger);
    const taken: Taken[] = [];
    for (const agreed of group) {
      const original = requireUnchanged(agreed.shown, found.get(agreed.shown.adoption.item.id));
      taken.push(await takeOver(transaction, agreed, original, { key, occupancy }));
      await transaction.keepLock();
    }
    return taken;
  });
}

function describeTaken(taken: Taken, plan: DeliveryPlan): Omit<Adopted, "deliveries"> {
  const { extension, trash, pending, shown } = taken;
  const { item, link: linked, vaulted, needed } = shown.adoption;
  const waiting = plan.steps
    .filter((step) => step.action === "conflict" && step.extension === refKey(extension))
    .map(({ path, reason, hint }) => joinHints(`${path} has no copy yet.`, reason, hint));
  const notes = [...waiting, ...taken.notes, ...plan.notes];
  const { personal } = shown.workspace;
  return {
    item: item.id,
    kind: item.kind,
    extension,
    personal,
    trash,
    linked,
    vaulted,
    needed,
    pending,
    notes,
  };
}

/** Takes them all under management in one change. If any step fails, every original is where it was. */
export async function adoptTogether(
  workspace: Workspace,
  group: Agreed[],
): Promise<Omit<Adopted, "deliveries">[]> {
  // An earlier adoption may have linked one since the review, and that link has to stay.
  const { links } = readDeliveries(workspace);
  const added = agentsOf(group.map(({ shown }) => ({ agents: shown.adoption.link }))).filter(
    (id) => !links.some(({ agent }) => agent === id),
  );
  const taken = await takeAll(workspace, group);
  try {
    for (const agent of added) {
      // It is linked by now. This refuses it if its folders cannot be used.
      await linkAgent(workspace, agent);
    }
    const plan = await syncDeliveries(workspace);
    const [refusal] = taken.flatMap(({ shown }) => undelivered(plan, shown) ?? []);
    if (refusal !== undefined) {
      throw refusal;
    }
    return taken.map((each) => describeTaken(each, plan));
  } catch (error) {
    await giveBack(workspace, taken, added);
    throw error;
  }
}
