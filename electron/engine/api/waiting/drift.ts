import { restoreOrForget, SYNC } from "../../../../shared/common-hints.ts";
import type { PlanStep } from "../../../../shared/delivery.ts";
import { joinHints, suggest } from "../../../../shared/hint.ts";
import type { Wait } from "../../../../shared/waiting.ts";
import { count } from "../../../../shared/wording.ts";
import { type Installed, refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { planDelivery } from "../../delivery/plan.ts";
import { faultOfStep, syncHint } from "../../delivery/wording.ts";
import { hasDeliveries } from "../../state/deliveries-path.ts";
import { type Need, waitOf } from "./need.ts";

/** What keeps the whole of an extension out of service, unless that is a person's choice. */
export function outOfService(row: Installed): Need | undefined {
  const { status, error, standing: selection } = row;
  if (status === "changed") {
    return {
      reason: "changed",
      message: "Its files changed after you approved them, so it is out of service.",
      hint: suggest("Read the changes, and decide.", "enable", row),
    };
  }
  if (status === "invalid") {
    const message = error?.message ?? "It cannot be read.";
    return { reason: "invalid", message, hint: suggest("See what is wrong.", "review", row) };
  }
  if (status === "missing") {
    return {
      reason: "missing",
      message: error?.message ?? `Its folder ${row.location} is gone.`,
      hint: error?.hint ?? restoreOrForget(row, row.approvedDigest !== undefined),
    };
  }
  if (status === "enabled" && (selection?.state === "blocked" || selection?.state === "shadowed")) {
    const why =
      selection.state === "blocked"
        ? "Something that it requires is missing or not approved"
        : "Another plugin takes its place";
    const hint = suggest("Review it with all that it requires.", "plugin review", row);
    return { reason: "blocked", message: `${why}, so it is out of service.`, hint };
  }
  return undefined;
}

export async function stepsToDo(workspace: Workspace): Promise<PlanStep[]> {
  return hasDeliveries(workspace) ? (await planDelivery(workspace, { stepsOnly: true })).steps : [];
}

function needOfStep(step: PlanStep): Need {
  const { message } = faultOfStep(step);
  if (step.action === "conflict") {
    const hint = joinHints(step.hint, suggest("See what a sync would do.", "plan"));
    return { reason: "conflict", message, hint };
  }
  return { reason: "edited", message, hint: syncHint(step) };
}

/** An edit or a conflict is told by its path. All else is one sync, and so one entry. */
export function deliveryWaits(steps: PlanStep[], rows: Installed[]): Wait[] {
  const byKey = new Map(rows.map((row) => [refKey(row), row]));
  const name = "Your agents";
  const waits = steps
    .filter(({ action, edited }) => action === "conflict" || edited)
    .map((step): Wait => {
      const row = byKey.get(step.extension ?? "");
      return row === undefined ? { name, ...needOfStep(step) } : waitOf(row, needOfStep(step));
    });
  if (steps.length > waits.length) {
    const behind = count(steps.length - waits.length, "delivery differs", "deliveries differ");
    waits.push({
      name,
      reason: "unsynced",
      message: `${behind} from what is approved.`,
      hint: SYNC,
    });
  }
  return waits;
}
