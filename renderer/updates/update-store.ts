import type { Installed } from "../../shared/workspace.ts";
import { subjectOf } from "../decide/report.ts";
import { moveTo, openReviews, outcomeAt, type UpdateSet } from "../decide/review-store.ts";
import { refOf } from "../extensions/actions.ts";
import { call } from "../state/bridge.ts";
import { fetching } from "../state/fetch-store.ts";

type UpdateSource = UpdateSet["from"];

export function askForSource(row: Installed, source: string = ""): void {
  moveTo({ step: "asking", row, source });
}

export async function readUpdates(
  rows: Installed[],
  from: UpdateSource,
): Promise<UpdateSet | null> {
  const reply = call("previewUpdates", { refs: rows.map(refOf), from });
  // Behind the folder dialog there is nothing to cancel yet.
  const all = await (from.type === "folder"
    ? reply
    : fetching(`Reading ${subjectOf(rows)}…`, reply));
  if (all.ok && all.value === null) {
    return null;
  }
  const items = rows.map((row, index) => ({ row, name: row.name, outcome: outcomeAt(all, index) }));
  return { purpose: "update", items, from };
}

export function previewUpdate(row: Installed, from: UpdateSource): Promise<void> {
  return openReviews(() => readUpdates([row], from));
}

/** Opens the updates of one or more for review, each from where it came. */
export function reviewUpdates(rows: Installed[]): Promise<void> {
  return openReviews(() => readUpdates(rows, { type: "origin" }));
}
