import { Refusal } from "../../../../shared/failure.ts";
import { CEILINGS } from "../../base/wasm/ceilings.ts";
import type { Guest } from "../programs/guest.ts";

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
export async function startCounted(plugin: string, start: () => Promise<Guest>): Promise<Guest> {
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
