import { create } from "zustand";
import type { AgentStatus } from "../../shared/delivery.ts";
import type { Failure } from "../../shared/failure.ts";
import type { CallInput } from "../../shared/ipc.ts";
import type { Outcome } from "../../shared/ipc-bridge.ts";
import type { AdoptionOffer, Preview, UpdatePreview } from "../../shared/ipc-results.ts";
import type { Review } from "../../shared/review.ts";
import type { Installed } from "../../shared/workspace.ts";
import { call } from "../state/bridge.ts";
import { waitIn } from "../state/wait-in.ts";

/** One of those that were chosen. `name` stands for it when it could not be read. */
export interface Item<Read> {
  name: string;
  outcome: Outcome<Read>;
}

export type Offer = CallInput<"preview">["offers"][number];

export interface ImportSet {
  purpose: "import";
  /** What was picked in a native dialog or dropped has no offer, and cannot be asked for again. */
  items: (Item<Preview> & { offer?: Offer })[];
  agents: AgentStatus[];
}

export interface EnableSet {
  purpose: "enable";
  items: (Item<{ review: Review }> & { row: Installed })[];
  agents: AgentStatus[];
}

export interface UpdateSet {
  purpose: "update";
  items: (Item<UpdatePreview> & { row: Installed })[];
  from: CallInput<"previewUpdates">["from"];
}

export interface AdoptSet {
  purpose: "adopt";
  /** The offers come first, in their order, and then those that cannot be adopted. */
  items: Item<AdoptionOffer>[];
  token: string;
  request: CallInput<"previewAdoption">["items"];
}

/** What is reviewed in a row, and answered with one yes. */
export type ReviewSet = ImportSet | EnableSet | UpdateSet | AdoptSet;

export type Open<Shown = ReviewSet> = { set: Shown } & (
  | { step: "ready" | "working" }
  /** It expired or its change failed, so it has to be read and shown again. */
  | { step: "void"; error: Failure }
);

type ReviewState =
  | { step: "closed" | "reading" }
  /** For the source to update from. */
  | { step: "asking"; row: Installed; source: string }
  | Open;

const EXPIRED: Failure = {
  code: "preview-expired",
  message: "This preview has expired.",
  hint: "Review it again, so that what you approve is what is there now.",
};

export const useReviews = create<ReviewState>(() => ({ step: "closed" }));

export function moveTo(state: ReviewState): void {
  useReviews.setState(state, true);
}

/** `read` resolves to null when it was cancelled. */
export async function openReviews(read: () => Promise<ReviewSet | null>): Promise<void> {
  const { step } = useReviews.getState();
  if (step !== "reading" && step !== "working") {
    show(await waitIn(useReviews, { step: "reading" }, read()));
  }
}

/** The dialog stays open meanwhile, and so keeps what was ticked and left out. */
export async function readAgain(set: ReviewSet, read: Promise<ReviewSet | null>): Promise<void> {
  show(await waitIn(useReviews, { step: "working", set }, read));
}

function show(set: ReviewSet | null | undefined): void {
  if (set === null) {
    closeReviews();
  } else if (set !== undefined) {
    moveTo({ step: "ready", set });
  }
}

/** Closes the dialog and resolves to the result, unless the change failed or was cancelled. */
export async function answer<Result>(
  set: ReviewSet,
  reply: Promise<Outcome<Result | "cancelled" | null>>,
): Promise<Result | undefined> {
  const outcome = await waitIn(useReviews, { step: "working", set }, reply);
  if (outcome === undefined) {
    return undefined;
  }
  if (!outcome.ok) {
    moveTo({ step: "void", set, error: outcome.error });
    return undefined;
  }
  if (outcome.value === null || outcome.value === "cancelled") {
    moveTo({ step: "ready", set });
    return undefined;
  }
  closeReviews();
  return outcome.value;
}

export function expireReviews(): void {
  const current = useReviews.getState();
  if (current.step === "ready") {
    moveTo({ step: "void", set: current.set, error: EXPIRED });
  }
}

/** For when main has already dropped the previews. */
export function abandonReviews(): void {
  moveTo({ step: "closed" });
}

export function closeReviews(): void {
  abandonReviews();
  void call("discardPreview", {});
}

/** A call that failed as a whole has failed for each. */
export function outcomeAt<Read>(
  all: Outcome<Outcome<Read>[] | null>,
  index: number,
): Outcome<Read> {
  return all.ok ? (all.value?.[index] ?? { ok: false, error: EXPIRED }) : all;
}
