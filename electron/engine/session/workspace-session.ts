import type { ExtensionRef } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { Activity, CallInput, Preview, WorkspaceState } from "../../../shared/ipc.ts";
import type { FileContent, FileDiff, Review } from "../../../shared/review.ts";
import { type Installed, refKey, type TrashEntry } from "../../../shared/workspace.ts";
import { expectedFailure } from "../files/system-error.ts";
import { openFromSource } from "../formats/package.ts";
import { formatById } from "../formats/table.ts";
import { Previews } from "../review/previews.ts";
import {
  type OpenReview,
  reviewedDiff,
  reviewedFile,
  reviewInstalled,
  reviewPackage,
} from "../review/review.ts";
import { openLocal } from "../sources/local.ts";
import { journalRefusals, noteRefusal, readJournal } from "../trust/journal.ts";
import { readLedger } from "../trust/ledger.ts";
import { revokePublisher } from "../trust/publishers.ts";
import { disableExtensions, enableExtensions, revokeBoundary } from "../workspace/activation.ts";
import { SlotIndex } from "../workspace/find.ts";
import { importPackage, renamed } from "../workspace/import.ts";
import { folderOf } from "../workspace/installed.ts";
import { listExtensions } from "../workspace/list.ts";
import { Occupancy } from "../workspace/occupancy.ts";
import { recoverFromTrash, removeExtensions } from "../workspace/removal.ts";
import { restoreApproved } from "../workspace/restore.ts";
import { describeTrashed, readTrash } from "../workspace/trash.ts";
import { type Workspace, workspaceInfo } from "../workspace/workspace.ts";
import { type ApprovalQuestion, approvalQuestion } from "./question.ts";

const ACTIVITY_EVENTS = 500;

/** Raises the native dialog, and answers whether the person said yes. */
export type Confirm = (question: ApprovalQuestion) => Promise<boolean>;

/** What the window does in one workspace. Its previews end with it. */
export class WorkspaceSession {
  readonly workspace: Workspace;
  readonly #confirm: Confirm;
  readonly #previews = new Previews<string>();
  #lastReview: OpenReview | undefined;

  constructor(workspace: Workspace, confirm: Confirm) {
    this.workspace = workspace;
    this.#confirm = confirm;
  }

  async state(): Promise<WorkspaceState> {
    const workspace = workspaceInfo(this.workspace);
    try {
      const ledger = readLedger(this.workspace);
      const extensions = await listExtensions(this.workspace, ledger);
      return { workspace, extensions, publishers: [...ledger.publishers.values()] };
    } catch (error) {
      return { workspace, extensions: [], publishers: [], error: expectedFailure(error) };
    }
  }

  preview(path: string): Promise<Preview> {
    return journalRefusals(this.workspace, "import", async () => {
      const opened = await openFromSource(openLocal(path), "");
      const ledger = readLedger(this.workspace);
      const shown = reviewPackage(ledger, opened);
      return {
        ...this.#previews.issue(path, shown),
        review: shown.review,
        nameTaken: new Occupancy(this.workspace, ledger).has(opened.extension),
        canRename: formatById(opened.extension.format).canRename,
      };
    });
  }

  previewAgain({ token }: CallInput<"previewAgain">): Promise<Preview> {
    return this.preview(this.#previews.requestOf(token));
  }

  importPreview({ token, as }: CallInput<"importPreview">): Promise<Installed> {
    return journalRefusals(this.workspace, "import", async () => {
      const { current } = this.#previews.redeem(token);
      return importPackage(this.workspace, renamed(current, as));
    });
  }

  discardPreview(): null {
    this.#previews.discard();
    return null;
  }

  async review(ref: ExtensionRef): Promise<Review> {
    const opened = await this.#openReview(ref);
    this.#lastReview = opened;
    return opened.review;
  }

  readFile({ digest, path }: CallInput<"readFile">): FileContent {
    return reviewedFile(this.#shown(digest), path);
  }

  diffFile({ digest, path }: CallInput<"diffFile">): FileDiff {
    return reviewedDiff(this.#shown(digest), path);
  }

  /** The page only asks. What the dialog says, and what a yes approves, is worked out here. */
  enable({ ref, digest, boundaries }: CallInput<"enable">): Promise<"enabled" | "cancelled"> {
    return journalRefusals(this.workspace, "enable", async () => {
      const shown = await this.#openReview(ref);
      const question = approvalQuestion(this.workspace, shown, digest, boundaries);
      if (!(await this.#confirm(question))) {
        const declined = new Refusal("declined", "You cancelled.", "Nothing was approved.");
        noteRefusal(this.workspace, "enable", declined.about({ extension: refKey(ref), digest }));
        return "cancelled";
      }
      const publishers = question.newKey ? [question.newKey] : [];
      const request = { name: refKey(ref), digest, boundaries, publishers };
      await enableExtensions(this.workspace, [request]);
      return "enabled";
    });
  }

  async disable(ref: ExtensionRef): Promise<null> {
    await disableExtensions(this.workspace, [refKey(ref)]);
    return null;
  }

  async revokeBoundary({ ref, boundary }: CallInput<"revokeBoundary">): Promise<null> {
    await revokeBoundary(this.workspace, refKey(ref), boundary);
    return null;
  }

  async restore(ref: ExtensionRef): Promise<TrashEntry | null> {
    return (await restoreApproved(this.workspace, refKey(ref))).trash;
  }

  async remove(ref: ExtensionRef): Promise<TrashEntry | null> {
    const [removal] = await removeExtensions(this.workspace, [refKey(ref)]);
    return removal?.trash ?? null;
  }

  recover({ entry }: CallInput<"recover">): Promise<Installed> {
    return recoverFromTrash(this.workspace, entry);
  }

  async revokePublisher({ fingerprint }: CallInput<"revokePublisher">): Promise<null> {
    await revokePublisher(this.workspace, fingerprint);
    return null;
  }

  folderOf(ref: ExtensionRef): string {
    const index = new SlotIndex(this.workspace, readLedger(this.workspace));
    return folderOf(this.workspace, index.require(refKey(ref)));
  }

  async getActivity(): Promise<Activity> {
    const { home, root } = this.workspace;
    const { events } = await readJournal(home, (each) => each.workspace === root, ACTIVITY_EVENTS);
    return { events: events.reverse(), trash: readTrash(this.workspace).map(describeTrashed) };
  }

  #openReview(ref: ExtensionRef): Promise<OpenReview> {
    const ledger = readLedger(this.workspace);
    const slot = new SlotIndex(this.workspace, ledger).require(refKey(ref));
    return reviewInstalled(this.workspace, ledger, slot);
  }

  #shown(digest: string): OpenReview {
    const shown = [this.#lastReview, this.#previews.shown].find(
      (each) => each?.review.digest === digest,
    );
    if (shown === undefined) {
      throw new Refusal("preview-expired", "This review has been closed.", "Open it again.");
    }
    return shown;
  }
}
