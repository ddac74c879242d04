import { SEVERITY_ORDER } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { Boundary, FileContent, FileDiff, Review } from "../../../shared/review.ts";
import { capturePackage, type Package } from "../formats/package.ts";
import { formatById } from "../formats/table.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { textOf } from "../snapshot/text.ts";
import { snapshotTree } from "../sources/snapshot-tree.ts";
import { guardPolicy, isApproved } from "../trust/boundaries.ts";
import type { Ledger } from "../trust/ledger.ts";
import type { Approval, LedgerRecord } from "../trust/ledger-schema.ts";
import { readSealed } from "../trust/store.ts";
import { openInstalled, readAsInstalled } from "../workspace/installed.ts";
import type { Slot } from "../workspace/slots.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { describeChanges } from "./changes.ts";
import { diffFile } from "./diff.ts";
import { examine } from "./examine.ts";
import { keyChangeOf } from "./key-change.ts";
import { conversionWarnings } from "./line-endings.ts";
import { unenforcedToolLists } from "./tool-lists.ts";

/** A review with the bytes behind it, so that what is shown and what is acted on are the same. */
export interface OpenReview {
  review: Review;
  current: Package;
  /** The sealed copy, when it differs. */
  approved?: Package;
  /** For an update, the files that it would replace. */
  installed?: Snapshot;
}

function boundariesOf(opened: Package, record: LedgerRecord | undefined): Boundary[] {
  return examine(opened).boundaries.map(({ declaration: _, ...boundary }) => ({
    ...boundary,
    approved: isApproved(record, boundary),
    ...guardPolicy(record, opened, boundary),
  }));
}

export function reviewPackage(ledger: Ledger, opened: Package, record?: LedgerRecord): OpenReview {
  const { extension, snapshot, origin, claimedOrigin } = opened;
  const { signature } = extension;
  const review: Review = {
    ...extension,
    formatLabel: formatById(extension.format).label,
    digest: snapshot.digest,
    permissions: extension.permissions.toSorted(
      (a, b) => SEVERITY_ORDER[a.severity] - SEVERITY_ORDER[b.severity],
    ),
    boundaries: boundariesOf(opened, record),
    findings: examine(opened).findings,
    files: [...snapshot.files.values()].map(({ path, bytes, sha256, executable }) => ({
      path,
      size: bytes.length,
      sha256,
      executable,
    })),
    omissions: [...extension.omissions, ...unenforcedToolLists(extension)],
    warnings: [...extension.warnings, ...conversionWarnings(snapshot)],
    leftOut: [...snapshot.leftOut],
    publisherTrusted: signature.status === "valid" && ledger.publishers.has(signature.fingerprint),
    keyChange: keyChangeOf(ledger, extension),
    origin,
    claimedOrigin,
  };
  return { review, current: opened };
}

/** The sealed copy of an approval, read as the extension of this slot. */
export async function openSealed(
  workspace: Workspace,
  slot: Slot,
  approval: Approval,
): Promise<Package | undefined> {
  const sealed = await readSealed(workspace.home, approval);
  if (sealed === undefined) {
    return undefined;
  }
  // Another version may load another file.
  const module = approval.placement?.module;
  const placement =
    slot.placement?.module === module ? slot.placement : { ...slot.placement, module };
  const captured = await capturePackage(snapshotTree(slot.id, sealed), {
    kind: slot.kind,
    placement,
  });
  return readAsInstalled({ ...slot, placement }, captured);
}

/** Adds who has signed a review of it. */
export async function withSignedReviews(
  workspace: Workspace,
  ledger: Ledger,
  shown: OpenReview,
): Promise<OpenReview> {
  // Loaded late, because what only runs an extension has no use for it.
  const { reviewsOf } = await import("../team/reviews.ts");
  const reviews = reviewsOf(workspace, ledger, shown.current);
  return { ...shown, review: { ...shown.review, reviews } };
}

export async function reviewInstalled(
  workspace: Workspace,
  ledger: Ledger,
  slot: Slot,
  strict: boolean = false,
): Promise<OpenReview> {
  const opened = await openInstalled(workspace, slot, strict);
  const shown = reviewPackage(ledger, opened, slot.record);
  const { review, current } = await withSignedReviews(workspace, ledger, shown);
  const approval = slot.record?.approval;
  if (approval === undefined || approval.digest === review.digest) {
    return { review, current };
  }
  const approved = await openSealed(workspace, slot, approval);
  const changes = describeChanges(approval.digest, approved, current, review);
  return { review: { ...review, changes }, current, approved };
}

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
