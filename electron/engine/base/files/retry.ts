import fs from "node:fs";
import { dirname } from "node:path";
import { sleepSync } from "../sleep-sync.ts";
import { errnoOf } from "./system-error.ts";

const PAUSES_MS = [10, 40, 150, 400, 800];

function isWritable(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** WSL reports a held file as EACCES, like a read-only folder, for which waiting is no use. */
function mayPass(error: unknown): boolean {
  const errno = errnoOf(error);
  if (errno !== "EACCES") {
    return errno === "EPERM" || errno === "EBUSY";
  }
  const { path = "", dest = path } = error as { path?: string; dest?: string };
  return [path, dest].map(dirname).every(isWritable);
}

/** Virus scanners and indexers hold fresh files for a moment, so that none can move or go. */
export function retryWhileHeld(action: () => void): void {
  for (const pause of PAUSES_MS) {
    try {
      action();
      return;
    } catch (error) {
      if (!mayPass(error)) {
        throw error;
      }
    }
    sleepSync(pause);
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
