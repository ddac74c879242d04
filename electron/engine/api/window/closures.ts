import { type ClosureAnswer, PACKAGE } from "../../../../shared/closure.ts";
import type { ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { CallInput } from "../../../../shared/ipc.ts";
import type { ClosurePreview } from "../../../../shared/ipc-results.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { journalRefusals, noteRefusal } from "../../state/journal/journal.ts";
import type { OpenReview } from "../../trust/review.ts";
import type { ApprovalQuestion, Confirm } from "../question.ts";
import type { OpenClosure } from "../requirements.ts";
import { approvalQuestion } from "./ask-approval.ts";
import { Previews } from "./previews.ts";

type Ticks = CallInput<"approveClosure">["plugins"][number];

function answersOf({ ref, digest, boundaries }: Ticks): ClosureAnswer[] {
  const pins = digest === undefined ? boundaries : [{ id: PACKAGE, hash: digest }, ...boundaries];
  return pins.map((pin) => ({ ...pin, extension: refKey(ref) }));
}

function reviewIn({ closure, shown }: OpenClosure, extension: string): OpenReview {
  const review = shown.get(extension);
  if (review === undefined) {
    const message = `The review of ${closure.root} does not show ${extension}.`;
    throw new Refusal("not-found", message, "Review it again.");
  }
  return review;
}

/** Choosing a plugin, and reviewing it with all that it requires. */
export class Closures {
  readonly previews = new Previews<OpenClosure>();
  readonly #workspace: Workspace;
  readonly #confirm: Confirm;

  constructor(workspace: Workspace, confirm: Confirm) {
    this.#workspace = workspace;
    this.#confirm = confirm;
  }

  async preview(ref: ExtensionRef): Promise<ClosurePreview> {
    const { openClosure } = await import("../requirements.ts");
    const opened = await openClosure(this.#workspace, refKey(ref));
    const ticket = this.previews.issue(opened, reviewIn(opened, opened.closure.root));
    return { ...ticket, closure: opened.closure };
  }

  /** The reviews whose files the page may read. */
  shown(): OpenReview[] {
    return [...(this.previews.pendingRequest?.shown.values() ?? [])];
  }

  approve({ token, plugins }: CallInput<"approveClosure">): Promise<"approved" | "cancelled"> {
    const workspace = this.#workspace;
    return journalRefusals(workspace, "approve", async () => {
      const { approveClosure, checkAnswers } = await import("../approve-requirements.ts");
      const { name } = this.previews.peek(token).review;
      const opened = this.previews.requestOf(token);
      const { root } = opened.closure;
      const answers = plugins.flatMap(answersOf);
      checkAnswers(opened.closure, answers);
      const parts = plugins.map((ticks) => this.#questionAbout(opened, ticks));
      if (!(await this.#confirm({ action: "closure", name, workspace: workspace.name, parts }))) {
        const declined = new Refusal("declined", "You cancelled.", "Nothing was approved.");
        noteRefusal(workspace, "approve", declined.about({ extension: root }));
        return "cancelled";
      }
      this.previews.redeem(token);
      const publishers = parts.flatMap(({ newKey }) => newKey ?? []);
      await approveClosure(workspace, root, answers, publishers);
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

  #questionAbout(opened: OpenClosure, { ref, digest, boundaries }: Ticks): ApprovalQuestion {
    const shown = reviewIn(opened, refKey(ref));
    const action = digest === undefined ? "approve" : "enable";
    const request = { action, digest: shown.review.digest, boundaries } as const;
    return approvalQuestion(this.#workspace, shown, request);
  }
}
