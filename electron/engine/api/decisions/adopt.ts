import type { DeliveryPlan, PlanStep } from "../../../../shared/delivery.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { joinHints } from "../../../../shared/hint.ts";
import type { Adopted, Adoption } from "../../../../shared/inventory.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { withLock } from "../../base/files/lock.ts";
import type { Workspace } from "../../base/workspace.ts";
import { findOriginals } from "../../delivery/inventory/list.ts";
import type { Original } from "../../delivery/inventory/original.ts";
import { nextSteps } from "../../delivery/inventory/plugin-account.ts";
import { takeOriginal } from "../../delivery/inventory/take.ts";
import { keyForSecrets, saveSecrets } from "../../delivery/inventory/vault.ts";
import { linkAgent, linkWithin, syncDeliveries, unlinkAgent } from "../../delivery/sync.ts";
import { examine } from "../../review/examine.ts";
import type { Undo } from "../../state/change/log.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import type { VaultKey } from "../../state/vault/key.ts";
import { assertAccepted } from "../../trust/accept.ts";
import type { Consent } from "../../trust/approve.ts";
import { isApproved } from "../../trust/boundaries.ts";
import { SlotIndex, slotNamed } from "../../trust/find.ts";
import { rowOf } from "../../trust/list.ts";
import type { OpenReview } from "../../trust/review.ts";
import type { Context, Plan } from "../decide.ts";
import { disableExtensions } from "../disable.ts";
import { withPackages } from "../packages/review.ts";
import { type OpenAdoption, reviewAdoption, stampOf } from "../review-adoption.ts";
import { takeIn } from "../take-in.ts";
import { transact } from "../transact.ts";
import { removeWithin } from "./remove.ts";

interface Taken extends Pick<Adopted, "extension" | "trash" | "pending" | "notes"> {
  /** The steps that put the original back, in order. */
  putBack: Undo[];
}

async function requireUnchanged(workspace: Workspace, shown: OpenAdoption): Promise<Original> {
  const { id, name } = shown.adoption.item;
  const [original] = await findOriginals(workspace, id);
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
  shown: OpenAdoption,
  consent: Consent,
  key: VaultKey | undefined,
): Promise<Taken> {
  const { workspace, ledger, journal, log } = transaction;
  const { current, review, adoption } = shown;
  const original = await requireUnchanged(workspace, shown);
  const { extension: row } = await takeIn(transaction, { opened: current, consent });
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

async function deliver(workspace: Workspace, shown: OpenAdoption): Promise<DeliveryPlan> {
  for (const agent of shown.adoption.link) {
    // It is linked by now. This refuses it if its folders cannot be used.
    await linkAgent(workspace, agent);
  }
  const plan = await syncDeliveries(workspace);
  const conflict = plan.steps.find((step) => cutsOff(shown, step));
  if (conflict !== undefined) {
    const { name, kind } = shown.adoption.item;
    const otherId = kind === "skill" ? ", or adopt under another id (--as)" : "";
    throw new Refusal(
      "name-taken",
      `${name} was left as it is, because ${conflict.path} cannot be written. ${conflict.reason}`,
      `Resolve that and adopt it again${otherId}.`,
    ).about({ extension: refKey(shown.review) });
  }
  return plan;
}

/** The extension, with its secrets, is removed only once the original is back. */
async function giveBack(workspace: Workspace, shown: OpenAdoption, taken: Taken): Promise<void> {
  const names = [refKey(taken.extension)];
  await disableExtensions(workspace, names);
  for (const agent of shown.adoption.link) {
    await unlinkAgent(workspace, agent);
  }
  await withLock(workspace.home, async () => {
    for (const step of taken.putBack) {
      await step();
    }
  });
  // Nothing is kept for an undo: the original is in service again.
  await transact(workspace, (transaction) =>
    removeWithin(
      transaction,
      new SlotIndex(workspace, transaction.ledger).require(refKey(taken.extension)),
    ),
  );
}

/** Takes what was shown under management. If any step fails, the original is where it was. */
export async function adopt(
  workspace: Workspace,
  shown: OpenAdoption,
  consent: Consent,
): Promise<Adopted> {
  const { link, vaulted, needed } = shown.adoption;
  assertAccepted(shown.current, [consent.digest]);
  const key = vaulted.length > 0 ? await keyForSecrets(workspace.home) : undefined;
  const taken = await transact(workspace, (transaction) =>
    takeOver(transaction, shown, consent, key),
  );
  try {
    const plan = await deliver(workspace, shown);
    const waiting = plan.steps
      .filter(
        ({ action, extension }) => action === "conflict" && extension === refKey(shown.review),
      )
      .map(({ path, reason, hint }) => joinHints(`${path} has no copy yet.`, reason, hint));
    const { extension, trash, pending } = taken;
    const notes = [...waiting, ...taken.notes, ...plan.notes];
    return { extension, trash, linked: link, vaulted, needed, pending, notes };
  } catch (error) {
    await giveBack(workspace, shown, taken);
    throw error;
  }
}

export async function planAdoption(
  context: Context,
  { id, as }: { id: string; as?: string },
): Promise<Plan<Consent, Adopted> & { shown: OpenReview; adoption: Adoption }> {
  const { workspace } = context;
  const shown = await withPackages(context, await reviewAdoption(workspace, id, as));
  return {
    shown,
    adoption: shown.adoption,
    carryOut: (consent) => adopt(workspace, shown, consent),
  };
}
