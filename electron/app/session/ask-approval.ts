import { carriedOver, staysOff } from "../../../shared/carry-over.ts";
import { Refusal, type RefusalSubject } from "../../../shared/failure.ts";
import type { Term } from "../../../shared/hook-policy.ts";
import { describeOrigin, policyNames, requestOf } from "../../../shared/origin.ts";
import { partTitle } from "../../../shared/part-names.ts";
import { type Answer, checkApprovable, type OpenReview } from "../../engine/api/review.ts";
import type { Workspace } from "../../engine/api/workspaces.ts";
import type { Host } from "./host.ts";
import type { ApprovalQuestion, Question } from "./question.ts";

interface ApprovalRequest {
  action: ApprovalQuestion["action"];
  digest: string;
  boundaries: Answer[];
  steps?: string[];
  warnings?: string[];
}

/** Worked out here and not in the page. Refuses, before anyone is asked, what could not be approved. */
export function approvalQuestion(
  workspace: Workspace,
  shown: OpenReview,
  { action, digest, boundaries: pins, steps, warnings }: ApprovalRequest,
): ApprovalQuestion {
  const { review } = shown;
  const checked = checkApprovable(shown, pins, digest);
  const { signature, origin } = review;
  const serious = review.findings.filter((finding) => finding.severity === "high");
  const untrusted = signature.status === "valid" && !review.publisherTrusted;
  const isUpdate = action === "update" || action === "rollback";
  // The page can name any remote source, whereas a path was picked or dropped by hand.
  const isRemote = origin !== undefined && requestOf(origin) !== undefined;
  const namesWith = (term: Term): string[] => [
    ...new Set(pins.filter((pin) => pin[term]).map((pin) => partTitle(pin.id))),
  ];
  const pinned = new Set(pins.map(({ id }) => id));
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
    boundaries: [...new Set(checked.map(({ boundary }) => boundary))],
    changed: carriedOver(review)
      .filter(({ boundary, isChanged }) => isChanged && pinned.has(boundary.id))
      .map(({ boundary }) => partTitle(boundary.id)),
    staysOff: action === "approve" ? [] : staysOff(review, pins),
    endedGuards: review.endedGuards?.map(partTitle),
    failOpen: namesWith("failOpen"),
    failClosed: namesWith("failClosed"),
    mayGrant: namesWith("mayGrant"),
    acceptedRisks: checked.flatMap(({ boundary, reason }) =>
      reason ? `${partTitle(boundary.id)}: ${reason}` : [],
    ),
    origin: origin && (isUpdate || isRemote) ? describeOrigin(origin) : undefined,
    home: isRemote ? policyNames(origin)[0] : undefined,
    replacesEdits: review.localEdits !== undefined,
    steps,
    warnings,
    publisher: review.publisher,
    newKey: untrusted ? signature.fingerprint : undefined,
    keyChange: review.keyChange,
  };
}

/** The page only asks. A no is a refusal, which `unlessCancelled` turns back into an answer. */
export async function requireYes(
  host: Host,
  question: Question,
  subject: RefusalSubject = {},
): Promise<true> {
  if (!(await host.confirm(question))) {
    throw new Refusal("declined", "You cancelled.", "Nothing was approved.").about(subject);
  }
  return true;
}

/** Null when the person cancelled. */
export function unlessCancelled<Value>(change: Promise<Value>): Promise<Value | null> {
  return change.catch((error: unknown) => {
    if (error instanceof Refusal && error.code === "declined") {
      return null;
    }
    throw error;
  });
}

/** `done`, or "cancelled" when the person cancelled. */
export async function told<Done extends string>(
  done: Done,
  change: Promise<unknown>,
): Promise<Done | "cancelled"> {
  return (await unlessCancelled(change.then(() => done))) ?? "cancelled";
}
