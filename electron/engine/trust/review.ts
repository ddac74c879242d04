import { SEVERITY_ORDER } from "../../../shared/extension.ts";
import type { Boundary, Review, ReviewedFile } from "../../../shared/review.ts";
import { withFields, withLazy } from "../base/lazy-fields.ts";
import { takeForComparing } from "../base/snapshot/on-disk.ts";
import type { Snapshot } from "../base/snapshot/snapshot.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Package } from "../formats/package.ts";
import { formatById } from "../formats/table.ts";
import { describeChanges } from "../review/changes.ts";
import { examine } from "../review/examine.ts";
import { type Reach, reachOf } from "../review/reach/reach.ts";
import { unenforcedToolLists } from "../review/tool-lists.ts";
import type { Ledger } from "../state/ledger.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { openInstalled } from "../state/workspace/installed.ts";
import { openSealed } from "../state/workspace/sealed.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { confinementOf, isLeftToAgent } from "./access.ts";
import { withAccessSettings, withShellAccess } from "./access-in-force.ts";
import { earlierApprovals, endedGuards, guardPolicy, isApproved } from "./boundaries.ts";
import { keyChangeOf } from "./key-change.ts";
import { takesPackages } from "./packages.ts";
import { reviewsOf } from "./team/reviews.ts";

/** A review with the bytes behind it, so that what is shown and what is acted on are the same. */
export interface OpenReview {
  review: Review;
  current: Package;
  /** The sealed copy, when it differs. */
  approved?: Package;
  /** For an update, the files that it would replace. */
  installed?: Snapshot;
}

/** With a workspace, each confinement comes with the settings that apply to it there. */
export function boundariesOf(
  opened: Package,
  record: LedgerRecord | undefined,
  workspace?: Workspace,
): Boundary[] {
  const boundaries = examine(opened).boundaries.map(({ declaration: _, ...boundary }) => ({
    ...boundary,
    approved: isApproved(record, boundary),
    ...guardPolicy(record, opened, boundary),
    ...(takesPackages(opened, boundary.id) &&
      !isApproved(record, boundary) && { sealing: { state: "unfetched" as const } }),
    confinement: confinementOf(record, opened, boundary),
    ...(isLeftToAgent(opened, boundary) && { leftToAgent: true }),
  }));
  return workspace ? withAccessSettings(boundaries, opened, workspace) : boundaries;
}

function filesOf(snapshot: Snapshot, { roles, hosts }: Reach): ReviewedFile[] {
  return [...snapshot.files.values()].map(({ path, bytes, sha256, executable, linkedTo }) => ({
    path,
    size: bytes.length,
    sha256,
    executable,
    role: roles.get(path) ?? "rest",
    ...(hosts.has(path) && { hosts: hosts.get(path) }),
    ...(linkedTo !== undefined && { linkedTo }),
  }));
}

/** What only a reader needs is worked out when it is read. Copy the review with `withFields`. */
export function reviewPackage(
  workspace: Workspace,
  ledger: Ledger,
  opened: Package,
  record?: LedgerRecord,
): OpenReview {
  const { extension, snapshot, origin, claimedOrigin } = opened;
  const { signature } = extension;
  const facts: Omit<Review, "findings" | "files" | "scripts"> = {
    ...extension,
    formatLabel: formatById(extension.format).label,
    digest: snapshot.digest,
    permissions: withShellAccess(extension.permissions, workspace).toSorted(
      (a, b) => SEVERITY_ORDER[a.severity] - SEVERITY_ORDER[b.severity],
    ),
    boundaries: boundariesOf(opened, record, workspace),
    endedGuards: endedGuards(record, opened),
    omissions: [...extension.omissions, ...unenforcedToolLists(extension)],
    leftOut: [...snapshot.leftOut],
    publisherTrusted: signature.status === "valid" && ledger.publishers.has(signature.fingerprint),
    keyChange: keyChangeOf(ledger, extension),
    origin,
    claimedOrigin,
    reviews: reviewsOf(workspace, ledger, opened),
  };
  const examined = withLazy({}, { reach: () => reachOf(opened) });
  const review: Review = withLazy(facts, {
    findings: () => examine(opened).findings,
    files: () => filesOf(snapshot, examined.reach),
    scripts: () => examined.reach.scripts,
  });
  return { review, current: opened };
}

export async function reviewInstalled(
  workspace: Workspace,
  ledger: Ledger,
  slot: Slot,
  strict: boolean = false,
): Promise<OpenReview> {
  const opened = await openInstalled(workspace, slot, strict);
  const { review, current } = reviewPackage(workspace, ledger, opened, slot.record);
  const approval = slot.record?.approval;
  if (approval === undefined || approval.digest === review.digest) {
    return { review, current };
  }
  const approved = await openSealed(workspace, slot, approval, takeForComparing);
  const earlier = earlierApprovals(slot.record, current);
  const changes = describeChanges(approval.digest, approved, current, review, earlier);
  return { review: withFields(review, { changes }), current, approved };
}
