import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { removeFile } from "../../base/files/retry.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { canonicalHash } from "../../base/snapshot/hash.ts";
import type { Relayed } from "./relayed-server.ts";

function markPath(home: string, agentProcess: number, { id, server }: Relayed): string {
  return join(home, "relays", canonicalHash([agentProcess, id, server]).slice(0, 32));
}

/** Notes that this relay serves the process that started it. Returns the function that undoes it. */
export function markPresence(home: string, relayed: Relayed): () => void {
  const path = markPath(home, process.ppid, relayed);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, String(process.pid));
  } catch {
    // Without the mark the agent asks too, which is safe.
    return () => {};
  }
  return () => removeFile(path);
}

/** A plugin that an agent loaded from elsewhere gives its tools the very same names. */
export function isPresent(home: string, agentProcess: number, relayed: Relayed): boolean {
  const mark = ifReachable(() => readFileSync(markPath(home, agentProcess, relayed), "utf8"));
  try {
    return Number(mark) > 0 && process.kill(Number(mark), 0);
  } catch {
    // It was killed, and left its mark behind.
    return false;
  }
}
