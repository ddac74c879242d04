import { staysOffSentence } from "../../shared/carry-over.ts";
import type { ExtensionRef } from "../../shared/extension.ts";
import type { Boundary } from "../../shared/review.ts";
import type { Installed, TrashEntry } from "../../shared/workspace.ts";
import { reportEnabled } from "../agents/report-enabled.ts";
import { subjectOf } from "../decide/report.ts";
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

/** Resolves to whether it is back. */
export async function recover({ entry }: TrashEntry): Promise<boolean> {
  const outcome = await attempt("recover", { entry });
  if (!outcome.ok || outcome.value === null) {
    return false;
  }
  const { name, status } = outcome.value;
  showExtension(outcome.value);
  showToast({ tone: "success", message: `${name} is back, ${status}.` });
  return true;
}

/** It stops at one that fails or is cancelled. The rest stay in the trash. */
async function recoverAll(entries: TrashEntry[]): Promise<void> {
  for (const entry of entries) {
    if (!(await recover(entry))) {
      return;
    }
  }
  if (entries.length > 1) {
    showToast({ tone: "success", message: `${subjectOf(entries)} are back.` });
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
      action: trashed.length === 0 ? undefined : { label: "Undo", run: () => recoverAll(trashed) },
    });
  }
}

export function remove(row: Installed): Promise<void> {
  return removeAll([row]);
}

export async function showFolder(row: Installed): Promise<void> {
  await attempt("showFolder", refOf(row));
}
