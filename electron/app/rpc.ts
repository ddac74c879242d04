import { Refusal } from "../../shared/failure.ts";
import type { Outcome } from "../../shared/ipc-bridge.ts";
import { outcomeOf } from "../engine/api/failures.ts";

type Message =
  { id: number; method: string; input: unknown[] } | { id: number; outcome: Outcome<unknown> };

interface Port {
  postMessage(message: Message): void;
  on(event: "message", listener: (message: Message) => void): unknown;
}

/** The other thread's methods, each made asynchronous. */
export type Remote<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (...input: infer Input) => infer Value
    ? (...input: Input) => Promise<Awaited<Value>>
    : never;
};

/** Serves `local` to the other end of a port, and returns that end's methods. Refusals cross whole. */
export function connect<Methods>(port: Port, local: object): Remote<Methods> {
  const waiting = new Map<number, (outcome: Outcome<unknown>) => void>();
  let nextId = 0;

  port.on("message", async (message) => {
    if ("outcome" in message) {
      waiting.get(message.id)?.(message.outcome);
      waiting.delete(message.id);
      return;
    }
    const outcome = await outcomeOf(() => Reflect.get(local, message.method)(...message.input));
    port.postMessage({ id: message.id, outcome });
  });

  async function call(method: string, input: unknown[]): Promise<unknown> {
    const outcome = await new Promise<Outcome<unknown>>((resolve) => {
      nextId += 1;
      waiting.set(nextId, resolve);
      port.postMessage({ id: nextId, method, input });
    });
    if (!outcome.ok) {
      throw Refusal.from(outcome.error);
    }
    return outcome.value;
  }

  return new Proxy({} as Remote<Methods>, {
    get:
      (_target, method: string) =>
      (...input: unknown[]) =>
        call(method, input),
  });
}
