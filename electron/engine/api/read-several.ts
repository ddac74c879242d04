import { Refusal } from "../../../shared/failure.ts";
import type { Outcome } from "../../../shared/ipc-bridge.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { OpenReview } from "../trust/review.ts";

/** Reviews that wait for one answer are all in memory, so no more are read once they reach this. */
export const MOST_HELD_BYTES = 256 * 1024 * 1024;

/** With the versions that it is compared with. */
export function heldBytes({ current, approved, installed }: OpenReview): number {
  const snapshots = [current.snapshot, approved?.snapshot, installed];
  const files = [...new Set(snapshots)].flatMap((each) => [...(each?.files.values() ?? [])]);
  return files.reduce((sum, file) => sum + (file.onDisk ? 0 : file.bytes.length), 0);
}

/** Reads each in turn. One that fails does not stop the others, but a cancellation does. */
export async function readSeveral<Item, Read extends { shown: OpenReview }>(
  items: Item[],
  read: (item: Item) => Promise<Read>,
  mostBytes: number = MOST_HELD_BYTES,
): Promise<Outcome<Read>[]> {
  const outcomes: Outcome<Read>[] = [];
  let bytes = 0;
  for (const item of items) {
    try {
      if (bytes >= mostBytes) {
        const message = "It was not read, because those before it are too large to hold with it.";
        throw new Refusal(
          "limit-exceeded",
          message,
          "Finish with those, and then choose it again.",
        );
      }
      const value = await read(item);
      bytes += heldBytes(value.shown);
      outcomes.push({ ok: true, value });
    } catch (error) {
      if (error instanceof Refusal && error.code === "cancelled") {
        throw error;
      }
      outcomes.push({ ok: false, error: expectedFailure(error) });
    }
  }
  return outcomes;
}
