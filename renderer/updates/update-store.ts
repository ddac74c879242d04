import { create } from "zustand";
import { staysOff, staysOffSentence } from "../../shared/carry-over.ts";
import type { Failure } from "../../shared/failure.ts";
import type { CallInput } from "../../shared/ipc.ts";
import type { Outcome } from "../../shared/ipc-bridge.ts";
import type { UpdatePreview } from "../../shared/ipc-results.ts";
import type { Boundary } from "../../shared/review.ts";
import type { Installed } from "../../shared/workspace.ts";
import { refOf } from "../extensions/actions.ts";
import { pinsOf } from "../review/use-ticks.ts";
import { call } from "../state/bridge.ts";
import { fetching } from "../state/fetch-store.ts";
import { showToast } from "../state/toast-store.ts";
import { waitIn } from "../state/wait-in.ts";
import { forgetCheck } from "./checks-store.ts";

type UpdateSource = CallInput<"previewUpdates">["from"];

interface Wanted {
  row: Installed;
  from: UpdateSource;
}

export type OpenUpdate = Wanted & { preview: UpdatePreview } & (
    | { step: "ready" | "working" }
    /** Its token expired or was spent, so the source has to be read and shown again. */
    | { step: "void"; error: Failure }
  );

export type RefusedUpdate = Wanted & { step: "refused"; error: Failure };

type UpdateState =
  | { step: "closed" }
  | { step: "asking"; row: Installed; source: string }
  | { step: "reading" }
  | RefusedUpdate
  | OpenUpdate;

const EXPIRED: Failure = {
  code: "preview-expired",
  message: "This preview has expired.",
  hint: "Review it again, so that what you approve is what is there now.",
};

export const useUpdate = create<UpdateState>(() => ({ step: "closed" }));

function moveTo(state: UpdateState): void {
  useUpdate.setState(state, true);
}

export function askForSource(row: Installed, source: string = ""): void {
  moveTo({ step: "asking", row, source });
}

export async function previewUpdate(row: Installed, from: UpdateSource): Promise<void> {
  const reply = call("previewUpdates", { refs: [refOf(row)], from }).then(
    (outcome): Outcome<UpdatePreview | null> =>
      outcome.ok ? (outcome.value?.[0] ?? { ok: true, value: null }) : outcome,
  );
  // Behind the folder dialog there is nothing to cancel yet.
  const shown = from.type === "folder" ? reply : fetching(`Reading ${row.name}…`, reply);
  const outcome = await waitIn(useUpdate, { step: "reading" }, shown);
  if (outcome === undefined) {
    return;
  }
  if (!outcome.ok) {
    moveTo({ step: "refused", row, from, error: outcome.error });
  } else if (outcome.value === null) {
    abandonUpdate();
  } else {
    moveTo({ step: "ready", row, from, preview: outcome.value });
  }
}

export function expireUpdate(): void {
  const current = useUpdate.getState();
  if (current.step === "ready") {
    moveTo({ ...current, step: "void", error: EXPIRED });
  }
}

export async function applyUpdate(
  { row, from, preview }: OpenUpdate,
  ticked: Boundary[],
  replaceEdits: boolean,
): Promise<void> {
  const open = { row, from, preview };
  const boundaries = pinsOf(ticked);
  const reply = call("applyUpdates", {
    updates: [{ token: preview.token, boundaries, replaceEdits }],
  });
  const outcome = await waitIn(useUpdate, { ...open, step: "working" }, reply);
  if (outcome === undefined) {
    return;
  }
  if (!outcome.ok) {
    moveTo({ ...open, step: "void", error: outcome.error });
  } else if (outcome.value === "cancelled") {
    moveTo({ ...open, step: "ready" });
  } else {
    abandonUpdate();
    forgetCheck(row);
    const done = `${from.type === "previous" ? "Rolled back" : "Updated"} ${row.name}.`;
    const off = staysOffSentence(staysOff(preview.review, ticked));
    showToast({
      tone: "success",
      message: off === undefined ? done : `${done} ${off}`,
      hint: replaceEdits ? "The edited files are in the trash, in Activity." : undefined,
    });
  }
}

/** For when main has already dropped the preview. */
export function abandonUpdate(): void {
  moveTo({ step: "closed" });
}

export function closeUpdate(): void {
  abandonUpdate();
  void call("discardPreview", {});
}
