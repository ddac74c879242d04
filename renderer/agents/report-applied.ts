import type { DeliveryPlan } from "../../shared/delivery.ts";
import { count } from "../../shared/wording.ts";
import { showToast } from "../state/toast-store.ts";

export function reportApplied(message: string, { steps }: DeliveryPlan): void {
  const conflicts = steps.filter(({ action }) => action === "conflict").length;
  if (conflicts > 0) {
    showToast({ tone: "info", message, hint: `${count(conflicts, "conflict")} left to settle.` });
  } else {
    showToast({ tone: "success", message });
  }
}
