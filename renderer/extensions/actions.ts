import { staysOffSentence } from "../../shared/carry-over.ts";
import type { ExtensionRef } from "../../shared/extension.ts";
import type { Boundary } from "../../shared/review.ts";
import type { Installed, TrashEntry } from "../../shared/workspace.ts";
import { reportEnabled } from "../agents/report-enabled.ts";
import { pinsOf, type Ticked } from "../review/use-ticks.ts";
import { attempt } from "../state/attempt.ts";
import { showExtension } from "../state/navigation-store.ts";
import { showToast } from "../state/toast-store.ts";

/** Main refuses input with fields that it did not ask for. */
export function refOf({ kind, id }: ExtensionRef): ExtensionRef {
  return { kind, id };
}

/** Resolves to whether the user said yes. `digest` is that of the review on screen. */
export async function enable(
  row: Installed,
  digest: string,
  ticked: Ticked[],
  leftOff: string[] = [],
): Promise<boolean> {
  const boundaries = pinsOf(ticked);
  const outcome = await attempt("enable", {
    extensions: [{ ref: refOf(row), digest, boundaries }],
  });
  const isApproved = outcome.ok && outcome.value !== null;
  if (isApproved && row.status === "enabled") {
    showToast({ tone: "success", message: `Approved ${ticked.map(({ id }) => id).join(", ")}.` });
  } else if (isApproved) {
    const off = staysOffSentence(leftOff);
    await reportEnabled(`${row.name} is enabled.${off === undefined ? "" : ` ${off}`}`);
  }
  return isApproved;
}

export async function disable(row: Installed): Promise<void> {
  const outcome = await attempt("disable", { refs: [refOf(row)] });
  if (outcome.ok) {
    showToast({ tone: "info", message: `${row.name} is disabled.` });
  }
}

export async function revokeBoundary(row: Installed, { id }: Boundary): Promise<void> {
  const outcome = await attempt("revokeBoundary", { ref: refOf(row), boundary: id });
  if (outcome.ok) {
    showToast({ tone: "info", message: `Revoked ${id}.` });
  }
}

export async function restore(row: Installed): Promise<void> {
  const outcome = await attempt("restore", refOf(row));
  if (outcome.ok) {
    showToast({
      tone: "success",
      message: "Restored the approved version.",
      hint: outcome.value === null ? undefined : "The edited files are in the trash, in Activity.",
    });
  }
}

export async function recover({ entry }: TrashEntry): Promise<void> {
  const outcome = await attempt("recover", { entry });
  if (outcome.ok && outcome.value !== null) {
    const { name, status } = outcome.value;
    showExtension(outcome.value);
    showToast({ tone: "success", message: `${name} is back, ${status}.` });
  }
}

export async function remove(row: Installed): Promise<void> {
  const outcome = await attempt("remove", { refs: [refOf(row)] });
  if (outcome.ok) {
    const [trashed] = outcome.value;
    showToast({
      tone: "info",
      message: `Removed ${row.name}.`,
      hint: row.declared && `${row.declared.file} no longer declares it.`,
      action: trashed === undefined ? undefined : { label: "Undo", run: () => recover(trashed) },
    });
  }
}

export async function showFolder(row: Installed): Promise<void> {
  await attempt("showFolder", refOf(row));
}
