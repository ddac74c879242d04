import type { DeliveryPlan, PlanStep } from "../../../shared/delivery.ts";
import type { Failure } from "../../../shared/failure.ts";

export function placeOf({ path, entry, kind }: PlanStep): string {
  return entry === undefined || kind === "exclude" ? path : `${entry} in ${path}`;
}

/** What a sync that nobody asked for has to tell. */
export function noticesOf({ steps }: DeliveryPlan): Failure[] {
  return steps.flatMap((step): Failure[] => {
    if (step.action === "conflict") {
      const message = `${placeOf(step)}: ${step.reason}`;
      return [{ code: "delivery-conflict", message, hint: step.hint ?? "Run `plugseal plan`." }];
    }
    const message = `${placeOf(step)} had been edited. The edited copy is in the trash.`;
    const hint = "Edit the extension in .codeagent instead, and enable it again.";
    return step.edited ? [{ code: "delivery-edited", message, hint }] : [];
  });
}
