import { closeSync, fsyncSync, openSync } from "node:fs";
import { ifReachable } from "./system-error.ts";

export function flush(path: string, flags: "r" | "r+"): void {
  const descriptor = openSync(path, flags);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Makes the names in a folder outlast a power cut. Windows and some network disks refuse to. */
export function flushFolder(path: string): void {
  ifReachable(() => flush(path, "r"));
}
