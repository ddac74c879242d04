import { Refusal } from "../../../../shared/failure.ts";
import type { ProgramResult } from "../../../../shared/program.ts";
import { type Guest, type GuestRequest, MAX_MESSAGE_BYTES } from "./guest.ts";
import { type ChannelOptions, GuestChannel } from "./guest-channel.ts";
import { parseResult } from "./result.ts";

/** Loading includes the start of a process, which a short timeout for calls would never allow. */
const LEAST_LOAD_TIMEOUT_MS = 5000;

export interface GuestOptions extends ChannelOptions {
  /** Sent with the first request, as JSON. */
  load: unknown;
  timeoutMs: number;
  mayNotify: boolean;
}

function checkSize({ input, context }: GuestRequest): void {
  if (Buffer.byteLength(JSON.stringify({ protocol: 1, input, context })) > MAX_MESSAGE_BYTES) {
    throw new Refusal("limit-exceeded", "The plugin's input is over 1 MiB.", "Send it less.");
  }
}

/** Starts one of Plugseal's guest bundles, and has it load a program. */
export async function startGuestProcess(options: GuestOptions): Promise<Guest> {
  const { load, timeoutMs, mayNotify } = options;
  const channel = new GuestChannel(options);

  async function call(request: GuestRequest, signal?: AbortSignal): Promise<ProgramResult> {
    checkSize(request);
    const read = (result: unknown): ProgramResult => parseResult(result, mayNotify);
    return channel.request(request, { timeoutMs, signal, read });
  }

  const loading = { timeoutMs: Math.max(timeoutMs, LEAST_LOAD_TIMEOUT_MS) };
  await channel.request({ method: "load", load }, loading);
  return { call, isOver: () => channel.isOver(), stop: () => channel.stop() };
}
