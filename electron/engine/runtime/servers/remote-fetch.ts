import type { FetchLike } from "@modelcontextprotocol/client";
import { type Dispatcher, fetch, type RequestInit as UndiciInit } from "undici";
import type { Policy } from "../../trust/policy/policy.ts";
import { MESSAGE_SIZE, sizeInWords } from "./limits.ts";
import { refusalFor, type Supervisor } from "./supervisor.ts";

const EVENT_END = /\r?\n\r?\n/;
/** A server can have its stream opened again without pause. Each time counts as many lines. */
const STREAM_COST = 100;

/** A reply is one message at most, while the stream that GET opens is bounded event by event. */
function bounded(
  supervisor: Supervisor,
  hasEvents: boolean,
  isEndless: boolean,
): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk: Uint8Array, controller: TransformStreamDefaultController): void {
      const pieces = hasEvents ? Buffer.from(chunk).toString("latin1").split(EVENT_END) : [""];
      const events = pieces.length - 1;
      size = isEndless && events > 0 ? (pieces.at(-1)?.length ?? 0) : size + chunk.length;
      if (size > MESSAGE_SIZE) {
        supervisor.fail(`sent a message of more than ${sizeInWords(MESSAGE_SIZE)}.`);
      }
      if (supervisor.admit(chunk.length, events)) {
        controller.enqueue(chunk);
      } else {
        controller.error(supervisor.reason());
      }
    },
  });
}

/** Gives only the code of the cause, whose message could hold a header or a proxy's password. */
function reportLoss(supervisor: Supervisor, what: string, error: unknown): void {
  const code = (error as { cause?: { code?: unknown } } | undefined)?.cause?.code;
  const reason = typeof code === "string" ? ` (${code})` : "";
  supervisor.fail(`${what}${reason}.`, "Check its address, your connection and proxy settings.");
}

/**
 * Every request to a remote server goes through this. It follows no redirect: the official
 * transports follow those within the origin, each as a request of its own.
 */
export function guardedFetch(
  dispatcher: Dispatcher,
  policy: Pick<Policy, "decide">,
  supervisor: Supervisor,
): FetchLike {
  return async (url: string | URL, init: RequestInit = {}): Promise<Response> => {
    const refusal = refusalFor(policy.decide({ type: "connect", url: String(url) }));
    if (refusal !== undefined) {
      supervisor.refuse(refusal);
      throw refusal;
    }
    const isGet = (init.method ?? "GET") === "GET";
    supervisor.admit(0, isGet ? STREAM_COST : 0);
    const headers = [...new Headers(init.headers)];
    const request = { ...init, headers, redirect: "manual", dispatcher } as UndiciInit;
    const reply = await fetch(url, request).catch((error: unknown) => {
      if (!init.signal?.aborted) {
        reportLoss(supervisor, "could not be reached", error);
      }
      throw error;
    });
    const hasEvents = /event-stream/i.test(reply.headers.get("content-type") ?? "");
    const isEndless = isGet && reply.status === 200;
    const { readable, writable } = bounded(supervisor, hasEvents, isEndless);
    reply.body?.pipeTo(writable).catch((error: unknown) => {
      // A stream that GET opened is opened again, but a call would wait for its answer in vain.
      if (!isGet && error instanceof TypeError && !init.signal?.aborted) {
        reportLoss(supervisor, "broke off its answer", error);
      }
    });
    const { status, statusText } = reply;
    return new Response(reply.body && readable, {
      status,
      statusText,
      headers: [...reply.headers],
    });
  };
}
