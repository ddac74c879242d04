import { create } from "zustand";
import type { Scan } from "../../shared/discovery.ts";
import type { ExtensionRef } from "../../shared/extension.ts";
import type { Failure } from "../../shared/failure.ts";
import type { Outcome } from "../../shared/ipc-bridge.ts";
import type { Opened, Preview } from "../../shared/ipc-results.ts";
import type { Installed } from "../../shared/workspace.ts";
import { noteDigest, showLocalScan } from "../discover/discover-store.ts";
import type { ScanEntry } from "../discover/scan-entries.ts";
import { call } from "../state/bridge.ts";
import { fetching } from "../state/fetch-store.ts";
import { showExtension } from "../state/navigation-store.ts";
import { showToast } from "../state/toast-store.ts";
import { waitIn } from "../state/wait-in.ts";

export type OpenPreview =
  | { step: "ready"; preview: Preview }
  | { step: "working"; preview: Preview }
  /** Its token expired or was spent, so the source has to be read and shown again. */
  | { step: "void"; preview: Preview; error: Failure };

export interface Refused {
  step: "refused";
  error: Failure;
  retry?: () => void;
}

type ImportState = { step: "closed" } | { step: "reading" } | Refused | OpenPreview;

type Request = () => Promise<Outcome<Opened | Preview | null>>;

const EXPIRED: Failure = {
  code: "preview-expired",
  message: "This preview has expired.",
  hint: "Review it again, so that what you import is what is there now.",
};

export const useImport = create<ImportState>(() => ({ step: "closed" }));

function moveTo(state: ImportState): void {
  useImport.setState(state, true);
}

function show(value: Opened | Preview | null): void {
  if (value === null) {
    closeImport();
  } else if ("token" in value) {
    moveTo({ step: "ready", preview: value });
  } else if (value.type === "preview") {
    moveTo({ step: "ready", preview: value.preview });
  } else {
    moveTo({ step: "closed" });
    showLocalScan(value.scan);
  }
}

async function begin(request: Request, retry?: () => void): Promise<void> {
  const { step } = useImport.getState();
  if (step === "reading" || step === "working") {
    return;
  }
  const outcome = await waitIn(useImport, { step: "reading" }, request());
  if (outcome?.ok) {
    show(outcome.value);
  } else if (outcome !== undefined) {
    moveTo({ step: "refused", error: outcome.error, retry });
  }
}

/** For a source that the user did not pick in a dialog, and so cannot pick again there. */
function beginRetriable(request: Request): Promise<void> {
  return begin(request, () => beginRetriable(request));
}

export function chooseImport(mode: "file" | "folder"): Promise<void> {
  return begin(() => call("chooseImport", { mode }));
}

export function previewBundled(id: string): Promise<void> {
  return beginRetriable(() => call("previewBundled", { id }));
}

export function previewDeclared({ kind, id }: ExtensionRef): Promise<void> {
  return beginRetriable(() => fetching(`Fetching ${id}…`, call("previewDeclared", { kind, id })));
}

export function previewExample(): Promise<void> {
  return previewBundled("release-review");
}

export function previewCandidate(scan: Scan, { index, title }: ScanEntry): Promise<void> {
  return beginRetriable(async () => {
    const reply = call("previewCandidate", { scan: scan.token, index });
    const outcome = await fetching(`Reading ${title}…`, reply);
    if (outcome.ok && outcome.value !== null) {
      noteDigest(scan, index, outcome.value.review.digest);
    }
    return outcome;
  });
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

export function reviewAgain({ token, review }: Preview): Promise<void> {
  return beginRetriable(() => fetching(`Reading ${review.name}…`, call("previewAgain", { token })));
}

export function expirePreview(): void {
  const current = useImport.getState();
  if (current.step === "ready") {
    moveTo({ step: "void", preview: current.preview, error: EXPIRED });
  }
}

async function finish(
  preview: Preview,
  verb: string,
  reply: Promise<Outcome<Installed>>,
): Promise<void> {
  const outcome = await waitIn(useImport, { step: "working", preview }, reply);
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
    message: `${verb} ${outcome.value.name}.`,
    hint: "It is disabled until you enable it.",
  });
}

export function confirmImport(preview: Preview, id?: string): Promise<void> {
  const input = id === undefined ? { token: preview.token } : { token: preview.token, as: id };
  return finish(preview, "Imported", call("importPreview", input));
}

export function confirmDeclaration(preview: Preview): Promise<void> {
  return finish(preview, "Declared", call("declarePreview", { token: preview.token }));
}

/** For when main has already dropped the preview. */
export function abandonImport(): void {
  moveTo({ step: "closed" });
}

export function closeImport(): void {
  abandonImport();
  void call("discardPreview", {});
}
