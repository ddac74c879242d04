import { untrustedPublishers } from "../../../shared/team.ts";
import { count } from "../../../shared/wording.ts";
import type { Installed } from "../../../shared/workspace.ts";
import { commit, propose, type Yes } from "../../engine/api/decide.ts";
import { reviewedSet } from "../../engine/api/reviewed-set.ts";
import { listReviewers, revokeReviewer } from "../../engine/api/reviewers.ts";
import { requireYes } from "../ask.ts";
import { assertCanAsk } from "../consent.ts";
import { type GlobalOptions, suggestion, usage, workspaceOf } from "../invocation.ts";
import { reviewedSetLines, reviewerLine } from "../output/team-text.ts";
import { print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";

interface SetOptions extends GlobalOptions {
  accept?: string[];
  trustPublisher?: string[];
  acceptRisk?: string;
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
  // The command spells the fingerprint out, which is its confirmation.
  const reviewer = await commit(await propose(contextOf(options), "trustReviewer", given), {
    pinned: true,
  });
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

/** Takes the pin of a script, or one yes to the set as it was shown. */
export async function enableSet(fingerprint: string, options: SetOptions): Promise<Installed[]> {
  const { accept: [hash, ...more] = [], trustPublisher: offered = [], acceptRisk } = options;
  if (more.length > 0) {
    throw usage("With --reviewed-by, --accept takes one hash: that of the whole set.");
  }
  const proposal = await propose(contextOf(options), "enableReviewed", fingerprint);
  async function ask(): Promise<Yes<"enableReviewed">> {
    const set = await proposal.show();
    assertCanAsk(options, ["reviewers", "show", fingerprint], "hash");
    print(reviewedSetLines(set));
    const asked = offered.length === 0 ? untrustedPublishers(set) : [];
    for (const key of asked) {
      await requireYes(`Trust the publisher's key ${key} in this workspace?`, { fingerprint: key });
    }
    const total = count(set.extensions.length, "extension");
    await requireYes(`Enable ${total} with exactly these bytes and parts?`);
    return { hash: set.hash, publishers: [...offered, ...asked], acceptRisk };
  }
  return commit(
    proposal,
    hash === undefined ? { ask } : { pinned: { hash, publishers: offered, acceptRisk } },
  );
}
