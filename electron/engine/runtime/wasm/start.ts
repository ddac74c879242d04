import { Refusal } from "../../../../shared/failure.ts";
import { CEILINGS, type Program, type SandboxedProgram } from "../../../../shared/program.ts";
import type { Guest, GuestLog } from "../programs/guest.ts";
import { type GuestOptions, startGuestProcess } from "../programs/guest-process.ts";
import type { SandboxLoad } from "./guest/instance.ts";

interface Place {
  plugin: string;
  /** Absent while it starts. */
  guest?: Guest;
}

const taken = new Set<Place>();

function placesOf(plugin: string): number {
  for (const place of taken) {
    if (place.guest?.isOver()) {
      taken.delete(place);
    }
  }
  return [...taken].filter((place) => place.plugin === plugin).length;
}

/** Starts a guest, unless this process already holds as many of the plugin's as it may. */
async function startCounted(plugin: string, start: () => Promise<Guest>): Promise<Guest> {
  if (placesOf(plugin) >= CEILINGS.instancesPerPlugin) {
    const message = `The plugin already has ${CEILINGS.instancesPerPlugin} instances running.`;
    throw new Refusal("limit-exceeded", message, "Try again when one has finished.");
  }
  const place: Place = { plugin };
  taken.add(place);
  try {
    place.guest = await start();
    return place.guest;
  } catch (error) {
    taken.delete(place);
    throw error;
  }
}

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
