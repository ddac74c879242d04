import { Refusal } from "../../../../../shared/failure.ts";
import { type Reviewer, untrustedPublishers } from "../../../../../shared/team.ts";
import { refKey } from "../../../../../shared/workspace.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { assertAccepted } from "../../../trust/accept.ts";
import { pinnedBoundary } from "../../../trust/boundaries.ts";
import { listExtensions } from "../../../trust/list.ts";
import { lockDifferences } from "../../../trust/team/compare.ts";
import { readLockfile } from "../../../trust/team/lockfile.ts";
import { commit, propose, type Yes } from "../../decide.ts";
import { installFromLockfile } from "../../install-locked.ts";
import { writeLockfile } from "../../lock.ts";
import { reviewedSet } from "../../reviewed-set.ts";
import { listReviewers, revokeReviewer } from "../../reviewers.ts";
import { requireYes, told, unlessCancelled } from "../ask-approval.ts";
import type { Handlers } from "./handlers.ts";

function reviewerOf(workspace: Workspace, fingerprint: string): Reviewer {
  return (
    listReviewers(workspace).find((each) => each.fingerprint === fingerprint) ?? { fingerprint }
  );
}

/** The lockfile and signed reviews. Trusting, enabling and signing need the native dialog. */
export const teamCalls = {
  async getLockfile({ workspace }) {
    const lockfile = readLockfile(workspace);
    const differences = lockfile && lockDifferences(lockfile, await listExtensions(workspace));
    return differences && { entries: lockfile.size, differences };
  },
  writeLockfile: ({ workspace }) => writeLockfile(workspace),
  restoreLocked: ({ workspace, network }) => installFromLockfile(workspace, network.begin()),
  listReviewers: ({ workspace }) => listReviewers(workspace),
  revokeReviewer: ({ workspace }, { fingerprint }) => revokeReviewer(workspace, fingerprint),
  getReviewedSet: ({ workspace }, { fingerprint }) => reviewedSet(workspace, fingerprint),

  async trustReviewer(here, { fingerprint }) {
    const { host, workspace } = here;
    const reviewer = reviewerOf(workspace, fingerprint);
    const question = { action: "trust-reviewer", reviewer, workspace: workspace.name } as const;
    const proposal = await propose(here.context(), "trustReviewer", fingerprint);
    return told("trusted", commit(proposal, { ask: () => requireYes(host, question) }));
  },
  async enableReviewed(here, { fingerprint, hash }) {
    const proposal = await propose(here.context(), "enableReviewed", fingerprint);
    async function ask(): Promise<Yes<"enableReviewed">> {
      const set = await proposal.show();
      if (set.hash !== hash) {
        const message = "The signed set changed while you were reading it.";
        throw new Refusal("digest-mismatch", message, "Close this list, and open it again.");
      }
      const publishers = untrustedPublishers(set);
      const workspace = here.workspace.name;
      await requireYes(here.host, { action: "enable-reviewed", set, publishers, workspace });
      return { hash, publishers };
    }
    return told("enabled", commit(proposal, { ask }));
  },
  async signReview(here, { ref, digest, boundaries: ticked }) {
    const proposal = await propose(here.context(), "attest", { name: refKey(ref) });
    async function ask(): Promise<Yes<"attest">> {
      const { fingerprint } = proposal;
      const { review, current } = await proposal.show();
      assertAccepted(current, [digest]);
      const boundaries = ticked.map((each) => pinnedBoundary(review.boundaries, review, each).id);
      const { name } = review;
      await requireYes(here.host, { action: "sign-review", name, digest, boundaries, fingerprint });
      return { digest, boundaries, name: reviewerOf(here.workspace, fingerprint).name };
    }
    return (await unlessCancelled(commit(proposal, { ask })))?.file;
  },
} satisfies Partial<Handlers>;
