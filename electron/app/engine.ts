import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type { EngineMethods } from "./engine-worker.ts";
import { connect, type Remote } from "./rpc.ts";
import type { Host } from "./session/host.ts";

export type Engine = Remote<EngineMethods>;

/** The engine has a thread of its own, so that hashing never holds up the window. */
export function startEngine(
  host: Host,
  folder: string | undefined,
  onCrash: (error: Error) => void,
): Engine {
  const script = join(import.meta.dirname, "engine-worker.cjs");
  const worker = new Worker(script, { workerData: { folder } });
  worker.on("error", onCrash);
  return connect<EngineMethods>(worker, host);
}
