import { Refusal } from "../../../shared/failure.ts";

export function assertNotCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) {
    throw new Refusal("cancelled", "It was cancelled.", "Start it again when you are ready.");
  }
}
