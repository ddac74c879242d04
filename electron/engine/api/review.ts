import { existsSync } from "node:fs";
import { type Failure, Refusal } from "../../../shared/failure.ts";
import type { Boundary, FileContent, FileDiff, Review } from "../../../shared/review.ts";
import { type Installed, refKey } from "../../../shared/workspace.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { textOf } from "../base/snapshot/text.ts";
import type { Workspace } from "../base/workspace.ts";
import { assertSignatureHolds, openFromSource, signatureRefusal } from "../formats/package.ts";
import { diffFile } from "../review/diff.ts";
import { acceptedRisk } from "../review/risk.ts";
import { openBuiltIn } from "../sources/bundled.ts";
import { readLedger } from "../state/ledger.ts";
import { assertAccepted } from "../trust/accept.ts";
import { checkedAccess } from "../trust/access.ts";
import { type Answer, pinnedBoundary, toolBoundaryOf } from "../trust/boundaries.ts";
import { SlotIndex, slotNamed } from "../trust/find.ts";
import { inspectWithSelection } from "../trust/list.ts";
import { type OpenReview, reviewInstalled, reviewPackage } from "../trust/review.ts";
import { newAccess } from "./access.ts";
import type { Context } from "./decide.ts";
import { withPackages } from "./packages/review.ts";
import { readSource, type SourceChoice } from "./read-source.ts";

export type { Answer, OpenReview };

export function reviewedFile({ current }: OpenReview, path: string): FileContent {
  const file = current.snapshot.files.get(path);
  if (file === undefined) {
    const message = `${current.extension.id} has no file named ${path}.`;
    throw new Refusal("not-found", message, "Choose one of the files that its review lists.");
  }
  const text = textOf(file.bytes);
  return text === undefined ? { type: "binary", size: file.bytes.length } : { type: "text", text };
}

export function reviewedDiff(shown: OpenReview, path: string, against?: "installed"): FileDiff {
  const before = against === "installed" ? shown.installed : shown.approved?.snapshot;
  return diffFile(before?.files.get(path), shown.current.snapshot.files.get(path));
}

export function reviewNamed(workspace: Workspace, name: string): Promise<OpenReview> {
  const ledger = readLedger(workspace);
  return reviewInstalled(workspace, ledger, slotNamed(workspace, name, ledger));
}

/** With the packages of its servers, which may have to be downloaded. */
export async function reviewToApprove(context: Context, name: string): Promise<OpenReview> {
  return withPackages(context, await reviewNamed(context.workspace, name));
}

/** Why what is shown could never be approved, if that is so. */
export function failureOf({ current }: OpenReview): Failure | undefined {
  return signatureRefusal(current)?.toFailure();
}

/** The boundary that has to be approved before this one, or with it. */
export function boundaryNeededBy({ current }: OpenReview, id: string): string | undefined {
  return toolBoundaryOf(current, id);
}

/**
 * Refuses what no yes could approve, so that nobody is asked in vain. Gives each boundary that is
 * answered, with the reason for which its risk is accepted.
 */
export function checkApprovable(
  { current, review }: OpenReview,
  answers: Answer[] = [],
  digest: string = review.digest,
): { boundary: Boundary; reason?: string }[] {
  assertAccepted(current, [digest]);
  assertSignatureHolds(current);
  return answers.map((answer) => {
    const boundary = pinnedBoundary(review.boundaries, review, answer);
    if (boundary.sealing?.state === "unavailable") {
      throw Refusal.from(boundary.sealing.error);
    }
    const access = answer.access && checkedAccess(current, answer.id, answer.access);
    const { confinement } = boundary;
    return {
      boundary:
        access && confinement ? { ...boundary, confinement: { ...confinement, access } } : boundary,
      reason: boundary.approved ? undefined : acceptedRisk(review, answer, boundary.risks),
    };
  });
}

const BUILT_IN = "builtin:";
const SOURCE_ONLY = /[\\/]|^\.|^bundled:/;
const NPM_OR_SSH = /^npm:|@.+:/;

export type TargetReview =
  /** `next` is what would put it in service, where it is not. */
  | { shown: OpenReview; next?: "install" | "enable" }
  /** An installed extension that cannot be read. `restorable` names it, if it has a sealed copy. */
  | { error: Failure; restorable?: string };

/** A bare word is an installed id if there is one. `./word` is always a path. */
export async function reviewTarget(
  context: Context,
  target: string,
  choice: SourceChoice,
): Promise<TargetReview> {
  const { workspace, access } = context;
  const ledger = readLedger(workspace);
  if (target.startsWith(BUILT_IN)) {
    const opened = await openFromSource(openBuiltIn(target.slice(BUILT_IN.length)), "");
    return { shown: reviewPackage(workspace, ledger, opened) };
  }
  const index = SOURCE_ONLY.test(target) ? undefined : new SlotIndex(workspace, ledger);
  const mayBeSource = NPM_OR_SSH.test(target) || existsSync(target);
  if (index === undefined || (index.matches(target).length === 0 && mayBeSource)) {
    const opened = await readSource(access, target, choice);
    return {
      shown: await withPackages(context, reviewPackage(workspace, ledger, opened)),
      next: "install",
    };
  }
  const slot = index.require(target);
  try {
    const shown = await withPackages(
      context,
      await reviewInstalled(workspace, ledger, slot, choice.strict),
    );
    const inService = slot.record?.enabled && shown.review.changes === undefined;
    return { shown, next: inService ? undefined : "enable" };
  } catch (error) {
    const restorable = slot.present && slot.record?.approval ? refKey(slot) : undefined;
    return { error: expectedFailure(error), restorable };
  }
}

/** An extension's row, and its review unless it is missing or invalid. */
export async function showExtension(
  workspace: Workspace,
  name: string,
): Promise<{ row: Installed; review?: Review }> {
  const ledger = readLedger(workspace);
  const slot = slotNamed(workspace, name, ledger);
  const row = await inspectWithSelection(workspace, ledger, slot);
  const isReadable = row.status !== "missing" && row.status !== "invalid";
  if (!isReadable) {
    return { row };
  }
  const plain = await reviewInstalled(workspace, ledger, slot);
  const { review } = await withPackages({ workspace, access: newAccess() }, plain, "approved");
  return { row, review };
}
