import type { Permission } from "../../../shared/extension.ts";
import type { Boundary, KeyChange } from "../../../shared/review.ts";
import { assertSignatureHolds } from "../formats/package.ts";
import type { OpenReview } from "../review/review.ts";
import { assertAccepted } from "../trust/accept.ts";
import { type BoundaryPin, pinnedBoundary } from "../trust/boundaries.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** What the final yes is about. All of it comes from the bytes, none from the page. */
export interface ApprovalQuestion {
  name: string;
  id: string;
  workspace: string;
  digest: string;
  fileCount: number;
  /** How many files differ from the approved version, if there is one. */
  changedFiles?: number;
  permissions: Permission[];
  /** The titles of the high-severity findings. */
  concerns: string[];
  boundaries: Boundary[];
  publisher?: string;
  /** The fingerprint of a key that a yes would trust. */
  newKey?: string;
  keyChange?: KeyChange;
}

/** Refuses, before anyone is asked, what could not be approved. */
export function approvalQuestion(
  workspace: Workspace,
  { review, current }: OpenReview,
  digest: string,
  pins: BoundaryPin[],
): ApprovalQuestion {
  assertAccepted(current, [digest]);
  assertSignatureHolds(current);
  const { signature } = review;
  const serious = review.findings.filter((finding) => finding.severity === "high");
  const untrusted = signature.status === "valid" && !review.publisherTrusted;
  return {
    name: review.name,
    id: review.id,
    workspace: workspace.name,
    digest,
    fileCount: review.files.length,
    changedFiles: review.changes?.files.length,
    permissions: review.permissions,
    concerns: [...new Set(serious.map((finding) => finding.title))],
    boundaries: [...new Set(pins.map((pin) => pinnedBoundary(review.boundaries, review, pin)))],
    publisher: review.publisher,
    newKey: untrusted ? signature.fingerprint : undefined,
    keyChange: review.keyChange,
  };
}
