import { commandLine } from "../../../../shared/command-line.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { blank, type Hint, joinHints, suggest } from "../../../../shared/hint.ts";
import { contentOrigins, originDoubt } from "../../../../shared/origin.ts";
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
  hint: Hint;
}

const ASK = "ask whoever manages this machine";

function whyNotFrom(patterns: string[], { origin, edited }: Package): string | undefined {
  if (origin === undefined) {
    return "its origin has not been verified on this machine";
  }
  if (edited) {
    return "its files have changed since they came from their origin";
  }
  const reasons = contentOrigins(origin).map(
    (each) => originDoubt(each) ?? whyNotAmong(patterns, each),
  );
  return reasons.find((reason) => reason !== undefined);
}

async function whyNotStrict({ extension, snapshot }: Package): Promise<string | undefined> {
  const link =
    snapshot.leftOut.find(({ reason }) => reason === "link" || reason === "special") ??
    [...snapshot.files.values()].find(({ linkedTo }) => linkedTo !== undefined);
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
    const hint = suggest(`Use an allowed source, ${ASK}, or verify its locked origin.`, "install");
    return { message: `limits sources, and ${source}.`, hint };
  }
  const strict = strictProfile ? await whyNotStrict(opened) : undefined;
  if (strict !== undefined) {
    const hint = suggest("See what its author must change.", "validate", blank("path"), "--strict");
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
  const hint = joinHints(
    suggest("See which reviewers count.", "doctor"),
    suggest("Ask one of them to sign it.", "attest", blank("id")),
  );
  return reason === undefined ? undefined : { message: `requires a review. ${reason}`, hint };
}

export function restrictsApprovals(policy: ManagedPolicy): boolean {
  const { problem, allowedSources, strictProfile, requiredReviewers } = policy;
  return Boolean(problem ?? allowedSources ?? strictProfile ?? requiredReviewers);
}

/** A package that comes with no hash from the person. A review that they said yes to is no hash. */
export type Unpinned = { action: "import" } | { action: "install" | "update"; target: string };

export type Request =
  /** Before anyone is asked: whether a yes will do, with no hash. */
  | { unpinned: Unpinned }
  /** The boundaries that are approved with the bytes. Absent for an import, which approves nothing. */
  | { approves?: { id: string }[] };

/** A pinned digest covers all that a command hash does, so either satisfies the policy. */
function objectToUnpinned(
  { pluginInstall, problem }: ManagedPolicy,
  { extension }: Package,
  unpinned: Unpinned,
): Objection | undefined {
  if (pluginInstall !== "restricted" || extension.kind !== "plugin") {
    return undefined;
  }
  const cause = problem === undefined ? "" : ` The policy cannot be read: ${problem}`;
  if (unpinned.action === "import") {
    return {
      message: `This organization requires a reviewed digest for plugin installs.${cause}`,
      hint: suggest(
        "Pass --accept <digest>, once you have read its review.",
        "review",
        blank("source"),
      ),
    };
  }
  const review = commandLine(["plugseal", "plugin", unpinned.action, unpinned.target, "--json"]);
  return (
    extension.surface && {
      message: `This organization requires --accept-command for plugin installs. Run \`${review}\` to review the commands, then pass --accept-command <sha256>.`,
      hint: `To approve the code in the same step, add --accept <digest>.${cause}`,
    }
  );
}

/**
 * The one place where the managed policy judges a package. An import needs no signed review, since
 * a reviewer has to import something before they can sign it.
 */
export async function admit(
  workspace: Workspace,
  opened: Package,
  request: Request = {},
): Promise<void> {
  const { extension, snapshot } = opened;
  const policy = readManagedPolicy();
  const refuse = (objection: Objection | undefined, lead: string = ""): void => {
    if (objection !== undefined) {
      const refusal = new Refusal("policy-restricted", lead + objection.message, objection.hint);
      throw refusal.about({ extension: refKey(extension), digest: snapshot.digest });
    }
  };
  if ("unpinned" in request) {
    return refuse(objectToUnpinned(policy, opened, request.unpinned));
  }
  const { approves } = request;
  const lead = `${extension.id} is not allowed here: the managed policy `;
  refuse(await objectToContent(policy, opened), lead);
  refuse(approves && (await objectToApproval(policy, workspace, opened, approves)), lead);
}
