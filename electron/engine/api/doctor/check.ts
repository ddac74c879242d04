import { type Hint, type Suggestion, suggest } from "../../../../shared/hint.ts";
import { expectedFailure } from "../../base/files/system-error.ts";

export const FIX: Suggestion = suggest("Repair it.", "doctor", "--fix");

export interface Check {
  /** Such as `vault`, or `extension/plugin:notes` where there is one for each thing. */
  id: string;
  /** `failed`: something is broken or out of service. `warning`: a step is left to take. */
  status: "ok" | "warning" | "failed";
  message: string;
  hint?: Hint;
}

/** Turns a refusal or a fault of the system into a failed check, so that the others still run. */
export async function attempt(id: string, run: () => Check[] | Promise<Check[]>): Promise<Check[]> {
  try {
    return await run();
  } catch (error) {
    const { message, hint } = expectedFailure(error);
    return [{ id, status: "failed", message, hint }];
  }
}
