import { attempt } from "../state/attempt.ts";
import { reportApplied } from "./report-applied.ts";

export async function sync(): Promise<void> {
  const outcome = await attempt("syncDeliveries", {});
  if (outcome.ok) {
    reportApplied("Synced.", outcome.value);
  }
}
