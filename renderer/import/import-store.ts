import { create } from "zustand";
import type { Failure } from "../../shared/failure.ts";
import type { Opened, Outcome, Preview } from "../../shared/ipc.ts";
import { call } from "../state/bridge.ts";
import { showExtension } from "../state/navigation-store.ts";
import { showToast } from "../state/toast-store.ts";

export type OpenPreview =
  | { step: "ready"; preview: Preview }
  | { step: "working"; preview: Preview }
  /** Its token expired or was spent, so the source has to be read and shown again. */
  | { step: "void"; preview: Preview; error: Failure };

type ImportState =
  { step: "closed" } | { step: "reading" } | { step: "refused"; error: Failure } | OpenPreview;

const EXPIRED: Failure = {
  code: "preview-expired",
  message: "This preview has expired.",
  hint: "Review it again, so that what you import is what is there now.",
};

export const useImport = create<ImportState>(() => ({ step: "closed" }));

function moveTo(state: ImportState): void {
  useImport.setState(state, true);
}

/** Resolves to undefined when the user has moved on, so that a late reply opens nothing. */
async function waitIn<Value>(
  state: ImportState,
  reply: Promise<Value>,
): Promise<Value | undefined> {
  moveTo(state);
  const value = await reply;
  return useImport.getState() === state ? value : undefined;
}

async function showPreview(
  waiting: ImportState,
  reply: Promise<Outcome<Opened | Preview | null>>,
): Promise<void> {
  const outcome = await waitIn(waiting, reply);
  if (outcome === undefined) {
    return;
  }
  if (!outcome.ok) {
    moveTo({ step: "refused", error: outcome.error });
  } else if (outcome.value === null) {
    closeImport();
  } else if ("token" in outcome.value) {
    moveTo({ step: "ready", preview: outcome.value });
  } else if (outcome.value.type === "preview") {
    moveTo({ step: "ready", preview: outcome.value.preview });
  } else {
    closeImport();
  }
}

async function begin(request: () => Promise<Outcome<Opened | Preview | null>>): Promise<void> {
  const { step } = useImport.getState();
  if (step !== "reading" && step !== "working") {
    await showPreview({ step: "reading" }, request());
  }
}

export function chooseImport(mode: "file" | "folder"): Promise<void> {
  return begin(() => call("chooseImport", { mode }));
}

export function previewExample(): Promise<void> {
  return begin(() => call("previewBundled", { id: "release-review" }));
}

export async function previewDropped(files: File[]): Promise<void> {
  const [file, ...others] = files;
  if (others.length > 0) {
    const message = `You dropped ${files.length} items. Drop one at a time.`;
    const hint =
      "Each extension gets its own review. If these files belong together, drop their folder.";
    moveTo({ step: "refused", error: { code: "usage", message, hint } });
  } else if (file !== undefined) {
    await begin(() => window.plugseal.previewDropped(file));
  }
}

export function reviewAgain(preview: Preview): Promise<void> {
  return showPreview({ step: "working", preview }, call("previewAgain", { token: preview.token }));
}

export function expirePreview(preview: Preview): void {
  moveTo({ step: "void", preview, error: EXPIRED });
}

export async function confirmImport(preview: Preview, id?: string): Promise<void> {
  const input = id === undefined ? { token: preview.token } : { token: preview.token, as: id };
  const outcome = await waitIn({ step: "working", preview }, call("importPreview", input));
  if (outcome === undefined) {
    return;
  }
  if (!outcome.ok) {
    moveTo({ step: "void", preview, error: outcome.error });
    return;
  }
  moveTo({ step: "closed" });
  showExtension(outcome.value);
  showToast({
    tone: "success",
    message: `Imported ${outcome.value.name}.`,
    hint: "It is disabled until you enable it.",
  });
}

/** For when main has already dropped the preview. */
export function abandonImport(): void {
  moveTo({ step: "closed" });
}

export function closeImport(): void {
  abandonImport();
  void call("discardPreview", {});
}
