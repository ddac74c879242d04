/**
 * What a host and its guest process say to each other: a line of JSON for each message, on the
 * guest's standard input and output. The first request is a `LoadRequest`. The next is sent only
 * when the last has been answered.
 */
import type { Failure } from "../../../../shared/failure.ts";
import type { GuestRequest } from "./guest.ts";

export const MAX_LOG_LINE_LENGTH = 4096;

interface LoadRequest<Load> {
  method: "load";
  load: Load;
}

export type HostMessage<Load> = { id: number } & (LoadRequest<Load> | GuestRequest);

/** While it works on a request, a guest may ask the host to do something. */
interface RelayRequest {
  ticket: number;
  wish: unknown;
}

export interface RelayAnswer {
  ticket: number;
  value?: unknown;
  failure?: Failure;
}

/** A load is answered with an empty result. An error ends the guest. */
export type GuestMessage =
  { id: number; result: unknown } | { id: number; error: string } | { log: string } | RelayRequest;

/** The first line break ends whatever a native program has printed without one. */
export function guestLine(message: GuestMessage): string {
  return `\n${JSON.stringify(message)}\n`;
}
