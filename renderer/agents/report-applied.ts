import type { DeliveryPlan } from "../../shared/delivery.ts";
import { count } from "../../shared/wording.ts";
import { showToast } from "../state/toast-store.ts";

export function reportApplied(message: string, { steps, incomplete }: DeliveryPlan): void {
  const conflicts = steps.filter(({ action }) => action === "conflict").length;
  const lacking = new Set(incomplete.map(({ extension }) => extension)).size;
  if (conflicts > 0) {
    showToast({ tone: "info", message, hint: `${count(conflicts, "conflict")} left to settle.` });
  } else if (lacking > 0) {
    const hint = `${count(lacking, "extension is", "extensions are")} not delivered in full.`;
    showToast({ tone: "info", message, hint });
  } else {
    showToast({ tone: "success", message });
  }
}
