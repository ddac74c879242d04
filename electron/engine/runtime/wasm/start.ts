import type { Program, SandboxedProgram } from "../../../../shared/program.ts";
import { CEILINGS } from "../../base/wasm/ceilings.ts";
import type { Guest, GuestLog } from "../programs/guest.ts";
import { type GuestOptions, startGuestProcess } from "../programs/guest-process.ts";
import type { SandboxLoad } from "./guest/instance.ts";
import { startCounted } from "./instances.ts";

/**
 * Meters and instantiates a module in a process of its own, and runs its start function. `init` is
 * left to the caller. A module that may not run is a `Refusal`. Instances are counted by `plugin`.
 */
export function startSandbox(
  module: Uint8Array,
  { memoryPages, wasi, timeoutMs, mayNotify }: SandboxedProgram & Program,
  log: GuestLog,
  plugin: string,
): Promise<Guest> {
  const load: SandboxLoad = { module: Buffer.from(module).toString("base64"), memoryPages, wasi };
  const options: GuestOptions = {
    bundle: "sandbox",
    // It opens no file, and should keep no folder of the user's in use.
    cwd: "/",
    load,
    timeoutMs: Math.min(timeoutMs, CEILINGS.timeoutMs),
    mayNotify,
    log,
  };
  return startCounted(plugin, () => startGuestProcess(options));
}
