import { SYNC } from "../../../shared/common-hints.ts";
import {
  type DeliveryFault,
  type DeliveryPlan,
  type PlanStep,
  placeOfStep,
} from "../../../shared/delivery.ts";
import type { Failure } from "../../../shared/failure.ts";
import { type Hint, joinHints, suggest } from "../../../shared/hint.ts";

export function faultOfStep(step: PlanStep): DeliveryFault {
  const { action, path, extension, edited, reason } = step;
  const fault = (code: DeliveryFault["code"], state: string): DeliveryFault => {
    return { code, path, extension, message: `${placeOfStep(step)} ${state}` };
  };
  if (action === "conflict") {
    return fault("delivery-conflict", `is in conflict. ${reason}`);
  }
  if (edited) {
    return fault("delivery-edited", "was edited after it was delivered.");
  }
  if (action === "remove") {
    return fault("delivery-stale", "is still there, and should no longer be.");
  }
  return action === "update"
    ? fault("delivery-stale", "is out of date.")
    : fault("delivery-missing", "is missing.");
}

export function syncHint({ edited }: PlanStep): Hint {
  return edited ? joinHints(SYNC, "The edited copy is kept in the trash.") : SYNC;
}

/** What a sync that nobody asked for has to tell. */
export function noticesOf({ steps }: DeliveryPlan): Failure[] {
  return steps.flatMap((step): Failure[] => {
    if (step.action === "conflict") {
      const message = `${placeOfStep(step)}: ${step.reason}`;
      const hint = step.hint ?? suggest("See what a sync would do.", "plan");
      return [{ code: "delivery-conflict", message, hint }];
    }
    const message = `${placeOfStep(step)} had been edited. The edited copy is in the trash.`;
    const hint = "Edit the extension in .codeagent instead, and enable it again.";
    return step.edited ? [{ code: "delivery-edited", message, hint }] : [];
  });
}
