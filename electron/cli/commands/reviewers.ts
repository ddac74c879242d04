import { untrustedPublishers } from "../../../shared/team.ts";
import { count } from "../../../shared/wording.ts";
import { assertEnableable, reviewedSet, type SetConsent } from "../../engine/api/reviewed-set.ts";
import { listReviewers, revokeReviewer, trustReviewer } from "../../engine/api/reviewers.ts";
import type { Workspace } from "../../engine/base/workspace.ts";
import { canAsk, requireYes } from "../ask.ts";
import { pinRequired } from "../consent.ts";
import { type GlobalOptions, suggestion, usage, workspaceOf } from "../invocation.ts";
import { reviewedSetLines, reviewerLine } from "../output/team-text.ts";
import { print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

interface SetOptions extends GlobalOptions {
  accept?: string[];
  trustPublisher?: string[];
}

export async function list(options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const reviewers = listReviewers(workspace);
  const none = `${workspace.name} trusts no reviewer, and holds no signed review.`;
  return {
    json: { reviewers },
    lines: () => (reviewers.length === 0 ? [none] : reviewers.map(reviewerLine)),
  };
}

export async function show(fingerprint: string, options: GlobalOptions): Promise<Report> {
  const set = await reviewedSet(workspaceOf(options), fingerprint);
  const keys = untrustedPublishers(set).flatMap((key) => ["--trust-publisher", key]);
  const pins = ["--reviewed-by", set.reviewer.fingerprint, "--accept", set.hash, ...keys];
  const isPending = set.extensions.some(({ upToDate }) => !upToDate);
  const advice = isPending
    ? ["", "To approve:", `  ${suggestion(options, "enable", ...pins)}`]
    : [];
  return { json: set, lines: () => [...reviewedSetLines(set), ...advice] };
}

export async function trust(given: string, options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const reviewer = await trustReviewer(workspace, given);
  const { fingerprint } = reviewer;
  return {
    json: reviewer,
    lines: () => [
      [styled("green", "Trusted"), ` ${fingerprint} as a reviewer in ${workspace.name}.`],
      `Enable what they signed: ${suggestion(options, "enable", "--reviewed-by", fingerprint)}`,
    ],
  };
}

export async function revoke(fingerprint: string, options: GlobalOptions): Promise<Report> {
  const disabled = await revokeReviewer(workspaceOf(options), fingerprint);
  return {
    json: { fingerprint, disabled },
    lines: () => [
      [styled("green", "Revoked"), ` ${fingerprint}.`],
      ...disabled.map((name) => `Disabled ${name}, which was enabled on that reviewer's word.`),
    ],
  };
}

/** The pin of a script, or one yes to the set as it was shown. */
export async function consentToSet(
  workspace: Workspace,
  fingerprint: string,
  options: SetOptions,
): Promise<SetConsent> {
  const { accept: [hash, ...more] = [], trustPublisher: offered = [] } = options;
  if (more.length > 0) {
    throw usage("With --reviewed-by, --accept takes one hash: that of the whole set.");
  }
  if (hash !== undefined) {
    return { hash, publishers: offered };
  }
  const set = await reviewedSet(workspace, fingerprint);
  assertEnableable(set);
  if (!canAsk(options)) {
    throw pinRequired(`\`${suggestion(options, "reviewers", "show", fingerprint)}\``, "hash");
  }
  print(reviewedSetLines(set));
  const asked = offered.length === 0 ? untrustedPublishers(set) : [];
  for (const key of asked) {
    await requireYes(`Trust the publisher's key ${key} in this workspace?`, { fingerprint: key });
  }
  const total = count(set.extensions.length, "extension");
  await requireYes(`Enable ${total} with exactly these bytes and boundaries?`);
  return { hash: set.hash, publishers: [...offered, ...asked] };
}
