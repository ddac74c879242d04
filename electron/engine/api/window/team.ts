import { Refusal } from "../../../../shared/failure.ts";
import type { CallInput } from "../../../../shared/ipc.ts";
import type { LockfileState } from "../../../../shared/ipc-results.ts";
import type { LockInstall, LockReport, ReviewedSet, Reviewer } from "../../../../shared/team.ts";
import { untrustedPublishers } from "../../../../shared/team.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { defaultKeyPath, loadKey } from "../../base/keys/signing-key.ts";
import type { Workspace } from "../../base/workspace.ts";
import { journalRefusals } from "../../state/journal/journal.ts";
import { readLedger } from "../../state/ledger.ts";
import { assertAccepted } from "../../trust/accept.ts";
import { pinnedBoundary } from "../../trust/boundaries.ts";
import { listExtensions } from "../../trust/list.ts";
import type { OpenReview } from "../../trust/review.ts";
import { lockDifferences } from "../../trust/team/compare.ts";
import { readLockfile } from "../../trust/team/lockfile.ts";
import { signReview } from "../attest.ts";
import { installFromLockfile } from "../install-locked.ts";
import { writeLockfile } from "../lock.ts";
import type { Confirm } from "../question.ts";
import { assertEnableable, enableReviewed, reviewedSet } from "../reviewed-set.ts";
import { listReviewers, revokeReviewer, trustReviewer } from "../reviewers.ts";
import type { Network } from "./network.ts";

/** The lockfile and signed reviews. Trusting, enabling and signing need the native dialog. */
export class Team {
  readonly #workspace: Workspace;
  readonly #network: Network;
  readonly #confirm: Confirm;

  constructor(workspace: Workspace, network: Network, confirm: Confirm) {
    this.#workspace = workspace;
    this.#network = network;
    this.#confirm = confirm;
  }

  async lockfile(): Promise<LockfileState | null> {
    const lockfile = readLockfile(this.#workspace);
    if (lockfile === undefined) {
      return null;
    }
    const rows = await listExtensions(this.#workspace, readLedger(this.#workspace));
    return { entries: lockfile.size, differences: lockDifferences(lockfile, rows) };
  }

  lock(): Promise<LockReport> {
    return writeLockfile(this.#workspace);
  }

  restoreLocked(): Promise<LockInstall> {
    return installFromLockfile(this.#workspace, this.#network.begin());
  }

  reviewers(): Reviewer[] {
    return listReviewers(this.#workspace);
  }

  async trust({ fingerprint }: CallInput<"trustReviewer">): Promise<"trusted" | "cancelled"> {
    const reviewer = this.#reviewer(fingerprint);
    const workspace = this.#workspace.name;
    if (!(await this.#confirm({ action: "trust-reviewer", reviewer, workspace }))) {
      return "cancelled";
    }
    await trustReviewer(this.#workspace, fingerprint);
    return "trusted";
  }

  revoke({ fingerprint }: CallInput<"revokeReviewer">): Promise<string[]> {
    return revokeReviewer(this.#workspace, fingerprint);
  }

  reviewedSet({ fingerprint }: CallInput<"getReviewedSet">): Promise<ReviewedSet> {
    return reviewedSet(this.#workspace, fingerprint);
  }

  enable({ fingerprint, hash }: CallInput<"enableReviewed">): Promise<"enabled" | "cancelled"> {
    return journalRefusals(this.#workspace, "enable", async () => {
      const set = await this.reviewedSet({ fingerprint });
      assertEnableable(set);
      if (set.hash !== hash) {
        const message = "The signed set changed while you were reading it.";
        throw new Refusal("digest-mismatch", message, "Close this list, and open it again.");
      }
      const publishers = untrustedPublishers(set);
      const workspace = this.#workspace.name;
      if (!(await this.#confirm({ action: "enable-reviewed", set, publishers, workspace }))) {
        return "cancelled";
      }
      await enableReviewed(this.#workspace, fingerprint, { hash, publishers });
      return "enabled";
    });
  }

  /** Resolves to the record's file, or to null when the user cancelled. */
  async sign(
    { review, current }: OpenReview,
    input: CallInput<"signReview">,
  ): Promise<string | null> {
    const { digest } = input;
    assertAccepted(current, [digest]);
    const boundaries = input.boundaries.map(
      (pin) => pinnedBoundary(review.boundaries, review, pin).id,
    );
    const key = loadKey(defaultKeyPath());
    const { fingerprint } = key;
    if (
      !(await this.#confirm({
        action: "sign-review",
        name: review.name,
        digest,
        boundaries,
        fingerprint,
      }))
    ) {
      return null;
    }
    const attestation = { digest, boundaries, name: this.#reviewer(fingerprint).name };
    return (await signReview(this.#workspace, refKey(review), attestation, key)).file;
  }

  #reviewer(fingerprint: string): Reviewer {
    return this.reviewers().find((each) => each.fingerprint === fingerprint) ?? { fingerprint };
  }
}
