import fs from "node:fs";
import { errnoOf } from "./system-error.ts";

const PASSING_ERRORS = new Set(["EPERM", "EBUSY", "EACCES"]);
const PAUSES_MS = [10, 40, 150, 400, 800];

/** Virus scanners and indexers hold fresh files for a moment, so that none can move or go. */
export function retryWhileHeld(action: () => void): void {
  for (const pause of PAUSES_MS) {
    try {
      action();
      return;
    } catch (error) {
      if (!PASSING_ERRORS.has(errnoOf(error) ?? "")) {
        throw error;
      }
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
  }
  action();
}

export function rename(from: string, to: string): void {
  retryWhileHeld(() => fs.renameSync(from, to));
}

/** It may be gone already. */
export function removeFile(path: string): void {
  retryWhileHeld(() => fs.rmSync(path, { force: true }));
}
