import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { INSTALLATION_ROOT } from "../installation.ts";
import type { SealedPackages } from "./ledger-schema.ts";
import { isTreeIntact, treePath } from "./package-trees.ts";

type Seal = Pick<SealedPackages, "digest">;

const THREAD = join(INSTALLATION_ROOT, "dist", "guests", "hash-thread.cjs");

/** An older result says too little about what is there now. */
const FRESH_MS = 1000;

/** Both by the tree's folder. */
const underway = new Map<string, Promise<void>>();
const foundIntactAt = new Map<string, number>();

/** Hashes a tree on another thread, for a start that is about to come. */
export function hashAhead(home: string, { digest }: Seal): Promise<void> {
  const folder = treePath(home, { digest });
  const worker = new Worker(THREAD, { workerData: { home, digest } });
  const answered = new Promise<void>((resolve) => {
    worker.once("message", ({ isIntact, at }: { isIntact: boolean; at: number }) => {
      if (isIntact) {
        foundIntactAt.set(folder, at);
      }
      resolve();
    });
    // The start then hashes the tree itself, and reports what is wrong.
    worker.once("error", () => resolve()).once("exit", () => resolve());
  });
  underway.set(folder, answered);
  return answered;
}

/** Hashes every byte, unless a thread has only just done so. That counts for one start. */
export async function isIntactForStart(home: string, seal: Seal): Promise<boolean> {
  const folder = treePath(home, seal);
  await underway.get(folder);
  const age = Date.now() - (foundIntactAt.get(folder) ?? 0);
  foundIntactAt.delete(folder);
  return (age >= 0 && age < FRESH_MS) || isTreeIntact(home, seal);
}
