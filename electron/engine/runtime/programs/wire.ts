/**
 * What a host and its guest process say to each other: a line of JSON for each message, on the
 * guest's standard input and output. The first request is a `LoadRequest`. The next is sent only
 * when the last has been answered.
 */
import type { GuestRequest } from "./guest.ts";

export const MAX_LOG_LINE_LENGTH = 4096;

export interface LoadRequest<Load> {
  method: "load";
  load: Load;
}

export type HostMessage<Load> = { id: number } & (LoadRequest<Load> | GuestRequest);

/** A load is answered with an empty result. An error ends the guest. */
export type GuestMessage =
  { id: number; result: unknown } | { id: number; error: string } | { log: string };

/** The first line break ends whatever a native program has printed without one. */
export function guestLine(message: GuestMessage): string {
  return `\n${JSON.stringify(message)}\n`;
}
