import { closeSync, fsyncSync, openSync } from "node:fs";
import { ifReachable } from "./system-error.ts";

/** Makes the names in a folder outlast a power cut. Windows and some network disks refuse to. */
export function flushFolder(path: string): void {
  ifReachable(() => {
    const descriptor = openSync(path, "r");
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
}
