import type { ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { CallInput } from "../../../../shared/ipc.ts";
import type { BoundarySupport } from "../../../../shared/ipc-results.ts";
import type { FileContent, FileDiff, Review } from "../../../../shared/review.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { journalRefusals } from "../../state/journal/journal.ts";
import { readLedger } from "../../state/ledger.ts";
import { SlotIndex } from "../../trust/find.ts";
import {
  type OpenReview,
  reviewedDiff,
  reviewedFile,
  reviewInstalled,
} from "../../trust/review.ts";
import { enableExtensions } from "../activation.ts";
import type { Confirm } from "../question.ts";
import { askApproval } from "./ask-approval.ts";

/** The reviews that open previews hold. */
export interface Previewed {
  update: OpenReview | undefined;
  others: (OpenReview | undefined)[];
}

/** Reviewing and enabling what is installed, and serving the files of any review on screen. */
export class Reviews {
  readonly #workspace: Workspace;
  readonly #confirm: Confirm;
  readonly #previewed: () => Previewed;
  #lastReview: OpenReview | undefined;

  constructor(workspace: Workspace, confirm: Confirm, previewed: () => Previewed) {
    this.#workspace = workspace;
    this.#confirm = confirm;
    this.#previewed = previewed;
  }

  open(ref: ExtensionRef): Promise<OpenReview> {
    const ledger = readLedger(this.#workspace);
    const slot = new SlotIndex(this.#workspace, ledger).require(refKey(ref));
    return reviewInstalled(this.#workspace, ledger, slot);
  }

  async show(ref: ExtensionRef): Promise<Review> {
    const opened = await this.open(ref);
    this.#lastReview = opened;
    return opened.review;
  }

  readFile({ digest, path }: CallInput<"readFile">): FileContent {
    return reviewedFile(this.#shown(digest), path);
  }

  diffFile({ digest, path, against }: CallInput<"diffFile">): FileDiff {
    return reviewedDiff(this.#shown(digest), path, against);
  }

  async describeBoundaries({
    digest,
  }: CallInput<"describeBoundaries">): Promise<BoundarySupport[]> {
    const shown = this.#shown(digest);
    return (await import("../support.ts")).supportOf(shown.current);
  }

  enable({ ref, digest, boundaries }: CallInput<"enable">): Promise<"enabled" | "cancelled"> {
    return journalRefusals(this.#workspace, "enable", async () => {
      const shown = await this.open(ref);
      const action = boundaries.length > 0 && this.#isEnabled(ref, digest) ? "approve" : "enable";
      const request = { action, digest, boundaries } as const;
      const consent = await askApproval(this.#workspace, shown, request, this.#confirm);
      if (consent === undefined) {
        return "cancelled";
      }
      await enableExtensions(this.#workspace, [{ name: refKey(ref), ...consent }]);
      return "enabled";
    });
  }

  #isEnabled(ref: ExtensionRef, digest: string): boolean {
    const index = new SlotIndex(this.#workspace, readLedger(this.#workspace));
    const { record } = index.require(refKey(ref));
    return record?.enabled === true && record.approval?.digest === digest;
  }

  #shown(digest: string): OpenReview {
    const { update, others } = this.#previewed();
    const open = [update, this.#lastReview, ...others];
    const shown = open.find((each) => each?.review.digest === digest);
    if (shown === undefined) {
      throw new Refusal("preview-expired", "This review has been closed.", "Open it again.");
    }
    return shown;
  }
}
