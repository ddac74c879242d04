import type { Clutter } from "../../../shared/clutter.ts";
import type { AgentId, PlanStep } from "../../../shared/delivery.ts";
import type { Permission } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { describeOrigin } from "../../../shared/origin.ts";
import type { Boundary, KeyChange, Review } from "../../../shared/review.ts";
import type { CallQuestion, WithheldTool } from "../../../shared/runtime.ts";
import type { ReviewedSet, Reviewer } from "../../../shared/team.ts";
import { refKey } from "../../../shared/workspace.ts";
import { assertSignatureHolds } from "../formats/package.ts";
import type { OpenReview } from "../review/review.ts";
import { assertAccepted } from "../trust/accept.ts";
import type { Consent } from "../trust/approve.ts";
import { type BoundaryPin, pinnedBoundary } from "../trust/boundaries.ts";
import { noteRefusal } from "../trust/journal.ts";
import { acceptedRisk } from "../trust/risk.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** What the final yes is about. All of it comes from the bytes, none from the page. */
export interface ApprovalQuestion {
  /** `approve` adds boundaries to an extension that is enabled with these bytes. */
  action: "enable" | "approve" | "update" | "rollback" | "adopt";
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
  /** The ids of the guards among them that are to let calls through when they cannot answer. */
  failOpen: string[];
  /** Each member among them that has a high-severity finding, and the reason given for it. */
  acceptedRisks: string[];
  /** For an update: where it comes from, and whether it replaces edited files. */
  origin?: string;
  replacesEdits: boolean;
  /** For an adoption: what moves. */
  steps?: string[];
  publisher?: string;
  /** The fingerprint of a key that a yes would trust. */
  newKey?: string;
  keyChange?: KeyChange;
}

/** One part for each plugin. Its action is `enable` where the package itself is approved. */
export interface ClosureQuestion {
  action: "closure";
  name: string;
  workspace: string;
  parts: ApprovalQuestion[];
}

export interface ToolsQuestion {
  action: "approve-tools";
  id: string;
  server: string;
  tools: { name: string; change: WithheldTool["change"] }[];
  hash: string;
}

export interface RulesQuestion {
  action: "approve-rules";
  name: string;
  workspace: string;
  loosens: string[];
  digest: string;
}

export interface EditQuestion {
  action: "loosen-rules";
  summary: string;
  file: string;
}

export interface LinkQuestion {
  action: "link";
  agent: AgentId;
  workspace: string;
  steps: PlanStep[];
}

export interface ReviewerQuestion {
  action: "trust-reviewer";
  reviewer: Reviewer;
  workspace: string;
}

export interface ReviewedSetQuestion {
  action: "enable-reviewed";
  set: ReviewedSet;
  /** The fingerprints of publishers' keys that a yes would trust. */
  publishers: string[];
  workspace: string;
}

export interface SigningQuestion {
  action: "sign-review";
  name: string;
  digest: string;
  boundaries: string[];
  fingerprint: string;
}

export interface PruneQuestion {
  action: "prune";
  clutter: Clutter;
}

export type Question =
  | PruneQuestion
  | ReviewerQuestion
  | ReviewedSetQuestion
  | SigningQuestion
  | LinkQuestion
  | ApprovalQuestion
  | ClosureQuestion
  | ToolsQuestion
  | RulesQuestion
  | EditQuestion
  | (CallQuestion & { action: "agent-call" | "test-call" | "run-call" });

/** Raises the native dialog, and answers whether the person said yes. */
export type Confirm = (question: Question) => Promise<boolean>;

interface ApprovalRequest {
  action: ApprovalQuestion["action"];
  digest: string;
  boundaries: BoundaryPin[];
  steps?: string[];
}

function acceptedRisks(review: Review, pins: BoundaryPin[]): string[] {
  return pins.flatMap((pin) => {
    const { approved, risks } = pinnedBoundary(review.boundaries, review, pin);
    const reason = approved ? undefined : acceptedRisk(review, pin, risks);
    return reason === undefined ? [] : [`${pin.id}: ${reason}`];
  });
}

/** Refuses, before anyone is asked, what could not be approved. */
export function approvalQuestion(
  workspace: Workspace,
  { review, current }: OpenReview,
  { action, digest, boundaries: pins, steps }: ApprovalRequest,
): ApprovalQuestion {
  assertAccepted(current, [digest]);
  assertSignatureHolds(current);
  const { signature } = review;
  const serious = review.findings.filter((finding) => finding.severity === "high");
  const untrusted = signature.status === "valid" && !review.publisherTrusted;
  const isUpdate = action === "update" || action === "rollback";
  return {
    action,
    name: review.name,
    id: review.id,
    workspace: workspace.name,
    digest,
    fileCount: review.files.length,
    changedFiles: review.changes?.files.length,
    permissions: review.permissions,
    concerns: [...new Set(serious.map((finding) => finding.title))],
    boundaries: [...new Set(pins.map((pin) => pinnedBoundary(review.boundaries, review, pin)))],
    failOpen: [...new Set(pins.filter((pin) => pin.failOpen).map((pin) => pin.id))],
    acceptedRisks: acceptedRisks(review, pins),
    origin: isUpdate && review.origin ? describeOrigin(review.origin) : undefined,
    replacesEdits: review.localEdits !== undefined,
    steps,
    publisher: review.publisher,
    newKey: untrusted ? signature.fingerprint : undefined,
    keyChange: review.keyChange,
  };
}

/** The page only asks. What the dialog says, and what a yes approves, is worked out here. */
export async function askApproval(
  workspace: Workspace,
  shown: OpenReview,
  request: ApprovalRequest,
  confirm: Confirm,
): Promise<Consent | undefined> {
  const { action, digest, boundaries } = request;
  const question = approvalQuestion(workspace, shown, request);
  if (await confirm(question)) {
    return { digest, boundaries, publishers: question.newKey ? [question.newKey] : [] };
  }
  const declined = new Refusal("declined", "You cancelled.", "Nothing was approved.");
  noteRefusal(workspace, action, declined.about({ extension: refKey(shown.review), digest }));
  return undefined;
}
