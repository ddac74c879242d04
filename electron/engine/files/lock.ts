import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { Refusal } from "../../../shared/failure.ts";

const STALE_MS = 10_000;
const RETRIES = { retries: 300, minTimeout: 10, maxTimeout: 200, factor: 1.3, randomize: true };

function busy(message: string): Refusal {
  return new Refusal("busy", message, "Wait for the other Plugseal to finish, and try again.");
}

/**
 * Runs `work` under the one lock that the app and the CLI share. A holder that stalls for too
 * long loses the lock, so `work` calls `assertHeld` before it commits.
 */
export async function withLock<Value>(
  home: string,
  work: (assertHeld: () => void) => Promise<Value>,
): Promise<Value> {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  let lost = false;
  const release = await lock(home, {
    lockfilePath: join(home, "lock"),
    stale: STALE_MS,
    retries: RETRIES,
    onCompromised: () => {
      lost = true;
    },
  }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ELOCKED" ? busy(`Another Plugseal is writing to ${home}.`) : error;
  });
  try {
    return await work(() => {
      if (lost) {
        throw busy("This change took too long, and another Plugseal took over the lock.");
      }
    });
  } finally {
    if (!lost) {
      await release();
    }
  }
}
