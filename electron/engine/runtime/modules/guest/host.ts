import { MAX_MESSAGE_BYTES } from "../../programs/guest.ts";
import { type GuestMessage, guestLine, type RelayAnswer } from "../../programs/wire.ts";
import type { Wish } from "../wire.ts";

const write = process.stdout.write.bind(process.stdout);
const waiting = new Map<number, (answer: RelayAnswer) => void>();

let lastTicket = 0;

export function tellHost(message: GuestMessage): void {
  write(guestLine(message));
}

/** Has the host do something. A refusal rejects, in the host's words. */
export async function askHost<Value>(wish: Wish): Promise<Value> {
  // The host would end the whole set over a longer line.
  if (Buffer.byteLength(JSON.stringify(wish)) > MAX_MESSAGE_BYTES) {
    throw new Error("A request to the host may be at most 1 MiB, with bytes as base64.");
  }
  lastTicket += 1;
  const ticket = lastTicket;
  const { value, failure } = await new Promise<RelayAnswer>((resolve) => {
    waiting.set(ticket, resolve);
    tellHost({ ticket, wish });
  });
  if (failure !== undefined) {
    throw new Error(`${failure.message} (${failure.code}) ${failure.hint}`);
  }
  return value as Value;
}

export function takeAnswer(answer: RelayAnswer): void {
  waiting.get(answer.ticket)?.(answer);
  waiting.delete(answer.ticket);
}
