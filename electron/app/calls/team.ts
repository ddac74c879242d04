import { expiryOf } from "../../../shared/expiry.ts";
import { Refusal } from "../../../shared/failure.ts";
import { type Reviewer, untrustedPublishers } from "../../../shared/team.ts";
import { refKey } from "../../../shared/workspace.ts";
import { commit, propose, type Yes } from "../../engine/api/decide.ts";
import { installFromLockfile } from "../../engine/api/install-locked.ts";
import { lockfileState, writeLockfile } from "../../engine/api/lock.ts";
import { reviewedSet } from "../../engine/api/reviewed-set.ts";
import { listReviewers, revokeReviewer } from "../../engine/api/reviewers.ts";
import type { Workspace } from "../../engine/api/workspaces.ts";
import { requireYes, told, unlessCancelled } from "../session/ask-approval.ts";
import { ensureKey } from "../session/signing-key.ts";
import type { Handlers } from "./handlers.ts";

function reviewerOf(workspace: Workspace, fingerprint: string): Reviewer {
  return (
    listReviewers(workspace).find((each) => each.fingerprint === fingerprint) ?? { fingerprint }
  );
}

/** The lockfile and signed reviews. Trusting, enabling and signing need the native dialog. */
export const teamCalls = {
  getLockfile: ({ workspace }) => lockfileState(workspace),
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
  async signReview(here, { ref, digest, boundaries: ticked, expires }) {
    const expiresAt = expires === undefined ? undefined : expiryOf(expires);
    if ((await told("ready", ensureKey(here.host))) === "cancelled") {
      return null;
    }
    const proposal = await propose(here.context(), "attest", { name: refKey(ref) });
    async function ask(): Promise<Yes<"attest">> {
      const { fingerprint } = proposal;
      const shown = await proposal.show();
      proposal.check(shown, digest, ticked);
      const boundaries = ticked.map(({ id }) => id);
      const { name } = shown.review;
      await requireYes(here.host, {
        action: "sign-review",
        name,
        digest,
        boundaries,
        fingerprint,
        expiresAt,
      });
      return {
        digest,
        boundaries,
        shown: shown.review.boundaries,
        expiresAt,
        name: reviewerOf(here.workspace, fingerprint).name,
      };
    }
    return (await unlessCancelled(commit(proposal, { ask })))?.file;
  },
  async withdrawReview(here, { ref }) {
    const proposal = await propose(here.context(), "withdrawReview", { name: refKey(ref) });
    const { id, fingerprint } = proposal;
    const ask = (): Promise<true> =>
      requireYes(here.host, { action: "withdraw-review", id, fingerprint });
    return (await unlessCancelled(commit(proposal, { ask })))?.file;
  },
} satisfies Partial<Handlers>;
