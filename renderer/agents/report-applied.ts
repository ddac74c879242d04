import type { DeliveryPlan } from "../../shared/delivery.ts";
import { count } from "../../shared/wording.ts";
import { showToast } from "../state/toast-store.ts";

function shortfallOf({ steps, incomplete }: DeliveryPlan): string | undefined {
  const conflicts = steps.filter(({ action }) => action === "conflict").length;
  const lacking = new Set(incomplete.map(({ extension }) => extension)).size;
  if (conflicts > 0) {
    return `${count(conflicts, "conflict")} left to settle.`;
  }
  return lacking > 0
    ? `${count(lacking, "extension is", "extensions are")} not delivered in full.`
    : undefined;
}

export function reportApplied(message: string, plan: DeliveryPlan, news?: string): void {
  const shortfall = shortfallOf(plan);
  const hint = [news, shortfall].filter(Boolean).join(" ") || undefined;
  showToast({ tone: shortfall ? "info" : "success", message, hint });
}
