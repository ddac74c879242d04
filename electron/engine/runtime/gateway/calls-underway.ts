import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { ElicitResult, Progress, ServerContext } from "@modelcontextprotocol/server";
import { Refusal } from "../../../../shared/failure.ts";
import type { CallAnswer, CallQuestion } from "../../../../shared/runtime.ts";
import type { Form } from "../servers/caller.ts";
import { answerIn, filledIn, formFor, putOff } from "./elicitation.ts";

const TICKET_PREFIX = "underway-";
/** Other calls of the same process wait behind one that waits for its answer. */
const PATIENCE_MS = 120_000;
/** Nothing waits behind a server's form, which can take a while to fill in. */
const FORM_PATIENCE_MS = 30 * 60_000;

interface Asked {
  form: Form;
  patienceMs: number;
  answer(result: ElicitResult): void;
}

/** A call, which may outlive the request that began it. */
class Underway {
  readonly #ending = new AbortController();
  readonly #asked: Asked[] = [];
  readonly #result: Promise<unknown>;
  #context: ServerContext;
  #wake = (): void => {};
  #reports = 0;

  constructor(context: ServerContext, start: (call: Underway) => Promise<unknown>) {
    this.#context = context;
    this.#result = start(this);
  }

  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  cancel(): void {
    this.#ending.abort();
  }

  async ask(question: CallQuestion): Promise<CallAnswer> {
    return answerIn(await this.elicit(formFor(question), PATIENCE_MS));
  }

  elicit(form: Form, patienceMs: number = FORM_PATIENCE_MS): Promise<ElicitResult> {
    return new Promise((answer) => {
      this.#asked.push({ form, patienceMs, answer });
      this.#wake();
    });
  }

  report(message: string): void {
    this.#reports += 1;
    this.progress({ progress: this.#reports, message });
  }

  /** Only a client that gave a token is told, and one that is gone loses nothing. */
  progress(progress: Progress): void {
    const { mcpReq } = this.#context;
    const progressToken = mcpReq._meta?.progressToken;
    if (progressToken !== undefined) {
      const params = { ...progress, progressToken };
      mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
    }
  }

  /** Lets it run, on behalf of this request, until it ends or has a question. */
  async next(context: ServerContext): Promise<{ result: unknown } | Asked> {
    const { signal } = context.mcpReq;
    const cancel = (): void => this.cancel();
    this.#context = context;
    signal.addEventListener("abort", cancel);
    if (signal.aborted) {
      cancel();
    }
    try {
      return await Promise.race([this.#result.then((result) => ({ result })), this.#nextAsked()]);
    } finally {
      signal.removeEventListener("abort", cancel);
    }
  }

  async #nextAsked(): Promise<Asked> {
    const asked = this.#asked.shift();
    if (asked !== undefined) {
      return asked;
    }
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
    });
    return this.#nextAsked();
  }
}

interface Waiting {
  call: Underway;
  request: unknown;
  asked: Asked;
  expiry: NodeJS.Timeout;
}

/**
 * A client answers a question by making its request again. A call that asks when it is half done
 * must not begin again, so it is kept waiting here.
 */
export class CallsUnderway {
  /** By ticket. */
  readonly #waiting = new Map<string, Waiting>();

  async run<Result>(
    context: ServerContext,
    request: unknown,
    start: (call: Underway) => Promise<Result>,
  ): Promise<Result> {
    const call = this.#resume(context, request) ?? new Underway(context, start);
    const next = await call.next(context);
    if ("result" in next) {
      return next.result as Result;
    }
    const ticket = `${TICKET_PREFIX}${randomUUID()}`;
    const expiry = setTimeout(() => {
      this.#waiting.delete(ticket);
      call.cancel();
    }, next.patienceMs).unref();
    this.#waiting.set(ticket, { call, request, asked: next, expiry });
    throw putOff(next.form, ticket);
  }

  #resume(context: ServerContext, request: unknown): Underway | undefined {
    const ticket = context.mcpReq.requestState<string>() ?? "";
    if (!ticket.startsWith(TICKET_PREFIX)) {
      return undefined;
    }
    const waiting = this.#waiting.get(ticket);
    if (waiting === undefined || !isDeepStrictEqual(waiting.request, request)) {
      const message = "The call that asked this is over, and may have done part of its work.";
      throw new Refusal("cancelled", message, "Make it again if it is needed.");
    }
    this.#waiting.delete(ticket);
    clearTimeout(waiting.expiry);
    waiting.asked.answer(filledIn(context));
    return waiting.call;
  }
}
