import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { errnoOf } from "./system-error.ts";

const PASSING_ERRORS = new Set(["EPERM", "EBUSY", "EACCES"]);
const PAUSES_MS = [10, 40, 150, 400, 800];

/** Virus scanners and indexers hold fresh files for a moment, which makes a rename fail. */
export async function retryWhileHeld(action: () => void): Promise<void> {
  for (const pause of PAUSES_MS) {
    try {
      action();
      return;
    } catch (error) {
      if (!PASSING_ERRORS.has(errnoOf(error) ?? "")) {
        throw error;
      }
    }
    await sleep(pause);
  }
  action();
}

export function rename(from: string, to: string): Promise<void> {
  return retryWhileHeld(() => fs.renameSync(from, to));
}
