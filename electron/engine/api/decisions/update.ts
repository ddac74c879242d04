import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { Boundary } from "../../../../shared/review.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { withoutLitter } from "../../base/snapshot/earlier-digest.ts";
import type { Workspace } from "../../base/workspace.ts";
import { openFromSource, type Package } from "../../formats/package.ts";
import { openPath, openRemote } from "../../sources/open.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import { readLedger } from "../../state/ledger.ts";
import { openInstalled } from "../../state/workspace/installed.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { checkedCommandHash } from "../../trust/command-hash.ts";
import { SlotIndex } from "../../trust/find.ts";
import type { OpenReview } from "../../trust/review.ts";
import type { Context, Joinable, Plan } from "../decide.ts";
import { withPackages } from "../packages/review.ts";
import { packageTaker, repackaged } from "../packages/updates.ts";
import { readSource, type SourceChoice } from "../read-source.ts";
import { type Arrival, takeIn, type Updated } from "../take-in.ts";
import { transact } from "../transact.ts";
import { latestVersion, previousVersion } from "../updates/incoming.ts";
import { Origins } from "../updates/origins.ts";
import { reviewUpdate } from "../updates/review-update.ts";
import type { PackageAnswer } from "./install.ts";

export type UpdateSource =
  /** Where it came from. */
  | { type: "origin" }
  /** The version that the last update replaced. */
  | { type: "previous" }
  | { type: "path"; path: string }
  /** Never a path, for text that comes from the page. */
  | { type: "remote"; source: string }
  | ({ type: "source"; source: string } & SourceChoice);

export interface UpdateIntent {
  name: string;
  from: UpdateSource;
  /** Shared by the updates of one round. */
  origins?: Origins;
}

export interface UpdateAnswer extends PackageAnswer {
  replaceEdits: boolean;
}

export interface UpdatePlan extends Plan<UpdateAnswer, Updated>, Joinable<UpdateAnswer> {
  shown: OpenReview;
  /** The source holds exactly what is installed and approved already. */
  unchanged: boolean;
  /** Where no file differs: the servers whose packages do. */
  repackaged: Boundary[];
}

async function fetchVersion(
  { workspace, access }: Context,
  slot: Slot,
  { from, origins = new Origins(access) }: UpdateIntent,
): Promise<Package> {
  const sourceId = slot.placement?.sourceId;
  switch (from.type) {
    case "origin":
      return latestVersion(workspace, slot, origins).catch(async (error: unknown) => {
        // An adopted server has no origin, and its packages have updates all the same.
        const hasNone = error instanceof Refusal && error.code === "no-origin";
        return (hasNone && (await packageTaker(workspace, slot))) || Promise.reject(error);
      });
    case "previous":
      return previousVersion(workspace, slot);
    case "path":
      return openFromSource(await openPath(from.path), "", { sourceId });
    case "remote":
      return openFromSource(await openRemote(from.source, access), "", { sourceId });
    case "source":
      return readSource(access, from.source, { ...from, sourceId: from.sourceId ?? sourceId });
  }
}

function swapWithin(
  transaction: Transaction,
  shown: OpenReview,
  { consent, commandHash: hash, replaceEdits }: UpdateAnswer,
): Promise<Updated> {
  const opened = shown.current;
  const commandHash = checkedCommandHash(opened, "update", hash);
  const arrival: Arrival = {
    opened,
    replaces: { shown, replaceEdits },
    consent,
    commandHash,
    event: "updated",
  };
  return takeIn(transaction, arrival);
}

/** Swaps the reviewed package in. Until the commit, the old version is in service. */
export function applyUpdate(
  workspace: Workspace,
  shown: OpenReview,
  answer: UpdateAnswer,
): Promise<Updated> {
  return transact(workspace, (transaction) => swapWithin(transaction, shown, answer));
}

/** The digest stays as it is, so accepting that says nothing of the packages. */
async function repackageWithin(
  transaction: Transaction,
  { review }: OpenReview,
  first: Boundary,
  { consent }: UpdateAnswer,
): Promise<Updated> {
  if (consent === undefined || consent.boundaries.length === 0) {
    throw new Refusal(
      "approval-required",
      `Only the packages of ${review.id} would change, and they were not approved.`,
      suggest("Approve them.", "approve", review, first.id, "--accept", first.hash),
    );
  }
  const { workspace, ledger } = transaction;
  const installed = new SlotIndex(workspace, ledger).require(refKey(review));
  const opened = await openInstalled(workspace, installed);
  return takeIn(transaction, { opened, installed, consent, event: "updated" });
}

export async function planUpdate(context: Context, intent: UpdateIntent): Promise<UpdatePlan> {
  const { name, from } = intent;
  const { workspace } = context;
  const ledger = readLedger(workspace);
  const slot = new SlotIndex(workspace, ledger).require(name);
  const opened = await fetchVersion(context, slot, intent);
  const shown = await withPackages(
    context,
    await reviewUpdate(workspace, ledger, slot, opened),
    from.type === "previous" ? "previous" : "newest",
  );
  const { digest, changes } = shown.review;
  const { installed } = shown;
  const unpinned = { action: "update", target: slot.id } as const;
  const hasSameFiles =
    installed !== undefined &&
    withoutLitter(installed).digest === digest &&
    changes?.approvedDigest === installed.digest;
  const movesPackages = from.type === "origin" || from.type === "previous";
  const servers = hasSameFiles && movesPackages ? repackaged(slot, shown) : [];
  changes?.newBoundaries.push(...servers);
  const [first] = servers;
  const apply = (transaction: Transaction, answer: UpdateAnswer): Promise<Updated> =>
    first
      ? repackageWithin(transaction, shown, first, answer)
      : swapWithin(transaction, shown, answer);
  return {
    shown,
    unchanged: hasSameFiles && first === undefined,
    repackaged: servers,
    brings: from.type === "previous" ? undefined : { opened: shown.current, unpinned },
    carryOut: (answer) => transact(workspace, (transaction) => apply(transaction, answer)),
    within: async (transaction, answer) => [await apply(transaction, answer)],
  };
}
