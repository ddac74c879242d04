import { create } from "zustand";
import type { Failure } from "../../shared/failure.ts";
import { joinHints } from "../../shared/hint.ts";
import { type Adopted, type Adoption, originalsInWords } from "../../shared/inventory.ts";
import type { CallInput } from "../../shared/ipc.ts";
import type { AdoptionPreview } from "../../shared/ipc-results.ts";
import type { Boundary } from "../../shared/review.ts";
import { pinsOf } from "../review/use-ticks.ts";
import { useAppStore } from "../state/app-store.ts";
import { attempt } from "../state/attempt.ts";
import { call } from "../state/bridge.ts";
import { showExtension } from "../state/navigation-store.ts";
import { showToast } from "../state/toast-store.ts";
import { waitIn } from "../state/wait-in.ts";

type Request = CallInput<"previewAdoption">;

export type OpenAdoption = { request: Request; preview: AdoptionPreview } & (
  | { step: "ready" | "working" }
  /** Its token expired or was spent, so the item has to be read and shown again. */
  | { step: "void"; error: Failure }
);

type AdoptionState = { step: "closed" } | { step: "reading" } | OpenAdoption;

export const useAdoption = create<AdoptionState>(() => ({ step: "closed" }));

function moveTo(state: AdoptionState): void {
  useAdoption.setState(state, true);
}

export function closeAdoption(): void {
  moveTo({ step: "closed" });
}

function reportRefused({ code, message, hint }: Failure, request: Request): void {
  const as = request.id.replace("@", "-");
  const canRename = code === "name-taken" && request.as === undefined;
  const link = { label: `Review it as ${as}`, run: () => previewAdoption({ ...request, as }) };
  showToast({ tone: "danger", message, ...(canRename ? { link } : { hint }) });
}

export async function previewAdoption(request: Request): Promise<void> {
  const outcome = await waitIn(useAdoption, { step: "reading" }, call("previewAdoption", request));
  if (outcome?.ok) {
    moveTo({ step: "ready", request, preview: outcome.value });
  } else if (outcome !== undefined) {
    closeAdoption();
    reportRefused(outcome.error, request);
  }
}

/** From a project, one of Personal's is out of sight until the user goes there. */
function reportAdopted(
  { item }: Adoption,
  { extension, needed, notes }: Adopted,
  personal: boolean,
): void {
  const connection = useAppStore.getState();
  const hint = joinHints(
    item.kind === "plugin" ? "You can undo this in Agents, under Adopted plugins." : undefined,
    item.kind === "server" && needed.length > 0
      ? `Give ${needed.join(", ")} a value in its Servers tab.`
      : undefined,
    ...notes,
  );
  const news = { tone: "success", message: `Adopted ${extension.name}.`, hint } as const;
  if (connection.step !== "ready" || connection.state.workspace.personal === personal) {
    showExtension(extension);
    showToast(news);
    return;
  }
  const { root } = connection.state.personal;
  async function showInPersonal(): Promise<void> {
    await attempt("switchWorkspace", { root });
    showExtension(extension);
  }
  showToast({ ...news, link: { label: "Show it in Personal", run: showInPersonal } });
}

export async function adopt({ request, preview }: OpenAdoption, ticked: Boundary[]): Promise<void> {
  const boundaries = pinsOf(ticked);
  const reply = call("adopt", { token: preview.token, boundaries });
  const outcome = await waitIn(useAdoption, { step: "working", request, preview }, reply);
  if (outcome === undefined) {
    return;
  }
  if (!outcome.ok) {
    moveTo({ step: "void", request, preview, error: outcome.error });
  } else if (outcome.value === null) {
    moveTo({ step: "ready", request, preview });
  } else {
    closeAdoption();
    reportAdopted(preview.adoption, outcome.value, request.personal);
  }
}

export async function undoAdoption(id: string, personal: boolean): Promise<void> {
  const outcome = await attempt("undoAdoption", { id, personal });
  if (outcome.ok && outcome.value !== null) {
    const message = `Switched on ${originalsInWords(outcome.value)}.`;
    showToast({ tone: "success", message, hint: "Plugseal's copy is in the trash." });
  }
}
