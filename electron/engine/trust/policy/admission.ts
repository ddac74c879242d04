import { Refusal } from "../../../../shared/failure.ts";
import type { ManagedPolicy } from "../../../../shared/permissions.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { openPackage, type Package } from "../../formats/package.ts";
import { snapshotTree } from "../../sources/snapshot-tree.ts";
import { whyNotAmong } from "./allowed-sources.ts";
import { readManagedPolicy } from "./managed.ts";

interface Objection {
  message: string;
  hint: string;
}

const ASK = "ask whoever manages this machine";

function whyNotFrom(patterns: string[], { origin, edited }: Package): string | undefined {
  if (origin === undefined) {
    return "its origin has not been verified on this machine";
  }
  if (edited) {
    return "its files have changed since they came from their origin";
  }
  if (origin.type === "github" && origin.unconfirmed) {
    return "its commit is not on the repository's default branch, and may be a fork's";
  }
  return whyNotAmong(patterns, origin);
}

async function whyNotStrict({ extension, snapshot }: Package): Promise<string | undefined> {
  const link = snapshot.leftOut.find(({ reason }) => reason === "link" || reason === "special");
  if (link !== undefined) {
    return `${link.path} is not a regular file.`;
  }
  try {
    const { id, kind, placement } = extension;
    await openPackage(snapshotTree(id, snapshot), { kind, placement, strict: true });
    return undefined;
  } catch (error) {
    return expectedFailure(error).message;
  }
}

async function objectToContent(
  { problem, allowedSources, strictProfile }: ManagedPolicy,
  opened: Package,
): Promise<Objection | undefined> {
  if (problem !== undefined) {
    return { message: `is not understood. ${problem}`, hint: `To have it repaired, ${ASK}.` };
  }
  const source = allowedSources && whyNotFrom(allowedSources, opened);
  if (source !== undefined) {
    const hint = `Import it from an allowed source, let \`plugseal install\` verify its locked origin, or ${ASK}.`;
    return { message: `limits sources, and ${source}.`, hint };
  }
  const strict = strictProfile ? await whyNotStrict(opened) : undefined;
  if (strict !== undefined) {
    const hint = "`plugseal validate <path> --strict` lists what its author would have to change.";
    return { message: `requires the strict profile. ${strict}`, hint };
  }
  return undefined;
}

async function objectToApproval(
  { requiredReviewers }: ManagedPolicy,
  workspace: Workspace,
  opened: Package,
  boundaries: { id: string }[],
): Promise<Objection | undefined> {
  if (requiredReviewers === undefined) {
    return undefined;
  }
  const { whyNotReviewed } = await import("../team/reviews.ts");
  const reason = whyNotReviewed(workspace, opened, requiredReviewers, boundaries);
  const hint = "Ask a reviewer whom `plugseal doctor` lists to sign it with `plugseal attest`.";
  return reason === undefined ? undefined : { message: `requires a review. ${reason}`, hint };
}

function refuse({ extension, snapshot }: Package, objection: Objection | undefined): void {
  if (objection !== undefined) {
    throw new Refusal(
      "policy-restricted",
      `${extension.id} is not allowed here: the managed policy ${objection.message}`,
      objection.hint,
    ).about({ extension: refKey(extension), digest: snapshot.digest });
  }
}

/** No review is needed yet, since a reviewer has to import something before they can sign it. */
export async function assertMayImport(opened: Package): Promise<void> {
  refuse(opened, await objectToContent(readManagedPolicy(), opened));
}

/** Refuses these bytes, with these boundaries, unless the managed policy lets them be approved. */
export async function assertMayApprove(
  workspace: Workspace,
  opened: Package,
  boundaries: { id: string }[],
): Promise<void> {
  const policy = readManagedPolicy();
  refuse(opened, await objectToContent(policy, opened));
  refuse(opened, await objectToApproval(policy, workspace, opened, boundaries));
}

export function restrictsApprovals(policy: ManagedPolicy): boolean {
  const { problem, allowedSources, strictProfile, requiredReviewers } = policy;
  return Boolean(problem ?? allowedSources ?? strictProfile ?? requiredReviewers);
}
