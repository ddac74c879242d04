import type { Outcome } from "../../../shared/ipc-bridge.ts";
import { expectedFailure, toFailure } from "../base/files/system-error.ts";
import { announce, onNotice } from "../base/notices.ts";

export { announce, expectedFailure, onNotice, toFailure };

/** For an edge that no error may cross, such as that between two threads. */
export async function outcomeOf<Value>(
  work: () => Promise<Value> | Value,
): Promise<Outcome<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, error: toFailure(error) };
  }
}
