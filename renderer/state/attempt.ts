import type { CallInput, CallName, CallResults } from "../../shared/ipc.ts";
import type { Outcome } from "../../shared/ipc-bridge.ts";
import { call } from "./bridge.ts";
import { showToast } from "./toast-store.ts";

/** Calls main on the user's behalf, and shows them a failure. */
export async function attempt<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
): Promise<Outcome<CallResults[Name]>> {
  const outcome = await call(name, input);
  if (!outcome.ok) {
    showToast({ tone: "danger", message: outcome.error.message, hint: outcome.error.hint });
  }
  return outcome;
}
