import type { Check } from "../../../../shared/health.ts";
import { type Suggestion, suggest } from "../../../../shared/hint.ts";
import { expectedFailure } from "../../base/files/system-error.ts";

export const FIX: Suggestion = suggest("Repair it.", "doctor", "--fix");

export type { Check };

/** Turns a refusal or a fault of the system into a failed check, so that the others still run. */
export async function attempt(id: string, run: () => Check[] | Promise<Check[]>): Promise<Check[]> {
  try {
    return await run();
  } catch (error) {
    const { message, hint } = expectedFailure(error);
    return [{ id, status: "failed", message, hint }];
  }
}
