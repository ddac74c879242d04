import { create } from "zustand";
import type { ExtensionRef } from "../../shared/extension.ts";
import type { Failure } from "../../shared/failure.ts";
import { type AdoptionResult, itemName, originalsInWords } from "../../shared/inventory.ts";
import type { CallInput } from "../../shared/ipc.ts";
import { count } from "../../shared/wording.ts";
import { refKey } from "../../shared/workspace.ts";
import { type AdoptSet, openReviews } from "../decide/review-store.ts";
import { attempt } from "../state/attempt.ts";
import { call } from "../state/bridge.ts";
import { showToast } from "../state/toast-store.ts";

type Request = CallInput<"previewAdoption">["items"];

/** What the last adoption came to, while that is on screen. */
export const useAdoption = create<{ result?: AdoptionResult }>(() => ({}));

export function closeAdoption(): void {
  useAdoption.setState({ result: undefined });
}

function reportRefused({ code, message, hint }: Failure, [first, second]: Request): void {
  if (code !== "name-taken" || first === undefined || first.as || second) {
    showToast({ tone: "danger", message, hint });
    return;
  }
  const as = first.id.replace("@", "-");
  const link = { label: `Review it as ${as}`, run: () => previewAdoption([{ ...first, as }]) };
  showToast({ tone: "danger", message, link });
}

export async function readAdoption(request: Request): Promise<AdoptSet | null> {
  const outcome = await call("previewAdoption", { items: request });
  if (!outcome.ok) {
    reportRefused(outcome.error, request);
    return null;
  }
  const { token, offers, left } = outcome.value;
  const items: AdoptSet["items"] = [
    ...offers.map((value) => ({ name: value.review.name, outcome: { ok: true as const, value } })),
    ...left.map(({ id, error }) => ({
      name: itemName(id),
      outcome: { ok: false as const, error },
    })),
  ];
  return { purpose: "adopt", token, request, items };
}

export function previewAdoption(request: Request): Promise<void> {
  return openReviews(() => readAdoption(request));
}

export async function undoAdoption(
  adopted: (ExtensionRef & { personal: boolean })[],
): Promise<void> {
  const items = adopted.map((each) => ({ id: refKey(each), personal: each.personal }));
  const outcome = await attempt("undoAdoption", { items });
  if (!outcome.ok || outcome.value === null) {
    return;
  }
  closeAdoption();
  const { returned, left } = outcome.value;
  for (const { error } of left) {
    showToast({ tone: "warning", message: error.message, hint: error.hint });
  }
  const [only, other] = returned;
  if (only !== undefined) {
    const what = other ? count(returned.length, "original") : originalsInWords(only);
    const hint = `Plugseal's ${other ? "copies are" : "copy is"} in the trash.`;
    showToast({ tone: "success", message: `Put back ${what}.`, hint });
  }
}
