import type { ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { CallInput } from "../../../../shared/ipc.ts";
import type { RequirementsPreview } from "../../../../shared/ipc-results.ts";
import { PACKAGE, type PartAnswer } from "../../../../shared/requirements.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { journalRefusals, noteRefusal } from "../../state/journal/journal.ts";
import type { OpenReview } from "../../trust/review.ts";
import type { ApprovalQuestion, Confirm } from "../question.ts";
import type { OpenRequirements } from "../requirements.ts";
import { approvalQuestion } from "./ask-approval.ts";
import { Previews } from "./previews.ts";

type Ticks = CallInput<"approveRequirements">["plugins"][number];

function answersOf({ ref, digest, boundaries }: Ticks): PartAnswer[] {
  const pins = digest === undefined ? boundaries : [{ id: PACKAGE, hash: digest }, ...boundaries];
  return pins.map((pin) => ({ ...pin, extension: refKey(ref) }));
}

function reviewIn({ requirements, shown }: OpenRequirements, extension: string): OpenReview {
  const review = shown.get(extension);
  if (review === undefined) {
    const message = `The review of ${requirements.root} does not show ${extension}.`;
    throw new Refusal("not-found", message, "Review it again.");
  }
  return review;
}

/** Choosing a plugin, and reviewing it with all that it requires. */
export class RequirementReviews {
  readonly previews = new Previews<OpenRequirements>();
  readonly #workspace: Workspace;
  readonly #confirm: Confirm;

  constructor(workspace: Workspace, confirm: Confirm) {
    this.#workspace = workspace;
    this.#confirm = confirm;
  }

  async preview(ref: ExtensionRef): Promise<RequirementsPreview> {
    const { openRequirements } = await import("../requirements.ts");
    const opened = await openRequirements(this.#workspace, refKey(ref));
    const ticket = this.previews.issue(opened, reviewIn(opened, opened.requirements.root));
    return { ...ticket, requirements: opened.requirements };
  }

  /** The reviews whose files the page may read. */
  shown(): OpenReview[] {
    return [...(this.previews.pendingRequest?.shown.values() ?? [])];
  }

  approve({ token, plugins }: CallInput<"approveRequirements">): Promise<"approved" | "cancelled"> {
    const workspace = this.#workspace;
    return journalRefusals(workspace, "approve", async () => {
      const { approveRequirements, checkAnswers } = await import("../approve-requirements.ts");
      const { name } = this.previews.peek(token).review;
      const opened = this.previews.requestOf(token);
      const { root } = opened.requirements;
      const answers = plugins.flatMap(answersOf);
      checkAnswers(opened.requirements, answers);
      const parts = plugins.map((ticks) => this.#questionAbout(opened, ticks));
      if (
        !(await this.#confirm({ action: "requirements", name, workspace: workspace.name, parts }))
      ) {
        const declined = new Refusal("declined", "You cancelled.", "Nothing was approved.");
        noteRefusal(workspace, "approve", declined.about({ extension: root }));
        return "cancelled";
      }
      this.previews.redeem(token);
      const publishers = parts.flatMap(({ newKey }) => newKey ?? []);
      await approveRequirements(workspace, root, answers, publishers);
      return "approved";
    });
  }

  async decide(verb: "select" | "unselect" | "undecline", ref: ExtensionRef): Promise<null> {
    const selection = await import("../select.ts");
    await selection[verb](this.#workspace, refKey(ref));
    return null;
  }

  async decline({ ref, ...rule }: CallInput<"decline">): Promise<null> {
    const { decline } = await import("../select.ts");
    await decline(this.#workspace, refKey(ref), rule);
    return null;
  }

  #questionAbout(opened: OpenRequirements, { ref, digest, boundaries }: Ticks): ApprovalQuestion {
    const shown = reviewIn(opened, refKey(ref));
    const action = digest === undefined ? "approve" : "enable";
    const request = { action, digest: shown.review.digest, boundaries } as const;
    return approvalQuestion(this.#workspace, shown, request);
  }
}
