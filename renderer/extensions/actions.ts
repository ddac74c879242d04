import type { ExtensionRef } from "../../shared/extension.ts";
import type { Activated } from "../../shared/ipc-results.ts";
import { partName } from "../../shared/part-names.ts";
import type { Boundary, Review } from "../../shared/review.ts";
import type { Installed, TrashEntry } from "../../shared/workspace.ts";
import { reportActivated, someOf, subjectOf } from "../decide/report.ts";
import { pinsOf, type Ticked } from "../review/use-ticks.ts";
import { attempt } from "../state/attempt.ts";
import { showExtension } from "../state/navigation-store.ts";
import { showToast } from "../state/toast-store.ts";

/** Main refuses input with fields that it did not ask for. */
export function refOf({ kind, id }: ExtensionRef): ExtensionRef {
  return { kind, id };
}

/** Null unless the user said yes. `digest` is that of the review on screen. */
async function ask(row: Installed, digest: string, ticked: Ticked[]): Promise<Activated | null> {
  const extensions = [{ ref: refOf(row), digest, boundaries: pinsOf(ticked) }];
  const outcome = await attempt("enable", { extensions });
  return outcome.ok ? outcome.value : null;
}

/** Resolves to whether the user said yes. */
export async function enable(row: Installed, review: Review, ticked: Ticked[]): Promise<boolean> {
  const activated = await ask(row, review.digest, ticked);
  if (activated !== null) {
    reportActivated(activated, [{ review, ticked }]);
  }
  return activated !== null;
}

/** The same, for more parts of one that is enabled. */
export async function approveParts(
  row: Installed,
  digest: string,
  ticked: Ticked[],
): Promise<boolean> {
  const isApproved = (await ask(row, digest, ticked)) !== null;
  if (isApproved) {
    const names = ticked.map(({ id }) => `the ${partName(id)}`);
    showToast({ tone: "success", message: `Approved ${someOf(names)}.` });
  }
  return isApproved;
}

export async function disableAll(rows: Installed[]): Promise<void> {
  const outcome = await attempt("disable", { refs: rows.map(refOf) });
  if (outcome.ok) {
    const message = `${subjectOf(rows)} ${rows.length === 1 ? "is" : "are"} disabled.`;
    showToast({ tone: "info", message });
  }
}

export function disable(row: Installed): Promise<void> {
  return disableAll([row]);
}

export async function revokeBoundary(row: Installed, { id }: Boundary): Promise<void> {
  const outcome = await attempt("revokeBoundary", { ref: refOf(row), boundary: id });
  if (outcome.ok) {
    showToast({ tone: "info", message: `Revoked the ${partName(id)}.` });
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

export async function recover(trashed: TrashEntry[]): Promise<void> {
  const outcome = await attempt("recover", { entries: trashed.map(({ entry }) => entry) });
  const rows = (outcome.ok && outcome.value) || [];
  const [first, second] = rows;
  if (first !== undefined) {
    showExtension(first);
    const news = second ? "are back" : `is back, ${first.status}`;
    showToast({ tone: "success", message: `${subjectOf(rows)} ${news}.` });
  }
}

export async function removeAll(rows: Installed[]): Promise<void> {
  const outcome = await attempt("remove", { refs: rows.map(refOf) });
  if (outcome.ok) {
    const trashed = outcome.value;
    const declared = rows.filter((row) => row.declared);
    const files = [...new Set(declared.map((row) => row.declared?.file))].join(", ");
    showToast({
      tone: "info",
      message: `Removed ${subjectOf(rows)}.`,
      hint: files
        ? `${files} no longer declares ${rows.length === 1 ? "it" : subjectOf(declared)}.`
        : undefined,
      action: trashed.length === 0 ? undefined : { label: "Undo", run: () => recover(trashed) },
    });
  }
}

export function remove(row: Installed): Promise<void> {
  return removeAll([row]);
}

export async function showFolder(row: Installed): Promise<void> {
  await attempt("showFolder", refOf(row));
}
