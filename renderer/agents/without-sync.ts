import type { DeliveryPlan, DeliveryStatus } from "../../shared/delivery.ts";
import { type Hint, joinHints } from "../../shared/hint.ts";

function unsynced(hint: Hint | undefined): Hint | undefined {
  return typeof hint === "object" && hint.action.command === "sync"
    ? joinHints(hint.text, hint.rest)
    : hint;
}

function unsyncedStatus(status: DeliveryStatus): DeliveryStatus {
  return { ...status, hint: status.state === "pending" ? undefined : unsynced(status.hint) };
}

/** A preview is of links that do not hold yet. A button that syncs would act on the old ones. */
export function withoutSync(plan: DeliveryPlan): DeliveryPlan {
  return {
    ...plan,
    steps: plan.steps.map((step) => ({ ...step, hint: unsynced(step.hint) })),
    packages: plan.packages.map(unsyncedStatus),
    incomplete: plan.incomplete.map(unsyncedStatus),
  };
}
