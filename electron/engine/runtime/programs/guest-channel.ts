import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import type { Hint } from "../../../../shared/hint.ts";
import { isObject } from "../../../../shared/json-object.ts";
import { count } from "../../../../shared/wording.ts";
import { ifJson } from "../../base/config/if-json.ts";
import { toFailure } from "../../base/files/system-error.ts";
import { type Command, type Started, startProcess } from "../../base/process/tree.ts";
import { INSTALLATION_ROOT } from "../../installation.ts";
import { Deadline } from "./deadline.ts";
import { type GuestLog, MAX_MESSAGE_BYTES } from "./guest.ts";
import { asShown, RationedLog, readLines } from "./guest-output.ts";
import { programFailure } from "./result.ts";
import { MAX_LOG_LINE_LENGTH, type RelayAnswer } from "./wire.ts";

/** Room for what a reply has around its result. */
const ENVELOPE_LENGTH = 64;

export interface ChannelOptions {
  /** The bundle in dist/guests/, without its extension. It speaks the protocol of wire.ts. */
  bundle: string;
  nodeOptions?: string[];
  cwd: string;
  /** Set where it is to run confined. */
  enclose?(guest: Command): Command;
  /** The cause and the step, if what it said as it failed points at its confinement. */
  hintFor?(said: string): Hint | undefined;
  log: GuestLog;
  /** Ends the process whatever it is doing, even if it has never answered. */
  signal?: AbortSignal;
}

/** Does something on the guest's behalf. The signal aborts when the request is over. */
export type Relay = (wish: unknown, signal: AbortSignal) => Promise<unknown>;

interface RequestOptions<Result> {
  /** The guest's own time. The clock stands still while it waits for the host. */
  timeoutMs: number;
  signal?: AbortSignal;
  relay?: Relay;
  /** Checks the answer. What it throws ends the guest. */
  read?(result: unknown): Result;
}

interface Pending {
  id: number;
  resolve(result: unknown): void;
  reject(refusal: Refusal): void;
  relay(wish: unknown): Promise<unknown>;
}

function cancelled(): Refusal {
  return new Refusal("cancelled", "The call was cancelled.", "Call again if you still need it.");
}

function resultTooLarge(): Refusal {
  return programFailure("The plugin's result is over 1 MiB.");
}

/** Empty for a line that a program printed itself. */
function parseMessage(line: string): Record<string, unknown> {
  const message = line.startsWith("{") ? ifJson(line) : undefined;
  return isObject(message) ? message : {};
}

function startBundle({ bundle, nodeOptions = [], cwd, enclose }: ChannelOptions): Started {
  const script = join(INSTALLATION_ROOT, "dist", "guests", `${bundle}.cjs`);
  if (!existsSync(script)) {
    const hint = "Install Plugseal again. In a clone, run: npm run build -- guests";
    throw new Refusal("internal", `${script} is missing.`, hint);
  }
  const env = { ELECTRON_RUN_AS_NODE: "1" };
  const given = { command: process.execPath, args: [...nodeOptions, script], cwd, env };
  const ready = enclose?.(given) ?? given;
  return startProcess(ready.command, ready.args, ready);
}

async function refuseRelay(): Promise<never> {
  throw programFailure("The host acts for a plugin only during its setup or a call of its tool.");
}

/**
 * A guest bundle, started with an empty environment, that answers one request at a time. The process
 * and all that it starts end on a missed deadline, on any failure, and with this process.
 */
export class GuestChannel {
  readonly #started: Started;
  readonly #log: RationedLog;
  readonly #hintFor: ChannelOptions["hintFor"];
  #queue: Promise<unknown> = Promise.resolve();
  #lastId = 0;
  #pending: Pending | undefined;
  #endedBy: Refusal | undefined;

  constructor(options: ChannelOptions) {
    const { signal } = options;
    if (signal?.aborted) {
      throw cancelled();
    }
    this.#log = new RationedLog(options.log);
    this.#hintFor = options.hintFor;
    this.#started = startBundle(options);
    const { child } = this.#started;
    const cancel = (): void => this.#end(cancelled());
    signal?.addEventListener("abort", cancel);
    readLines(child.stdout, MAX_MESSAGE_BYTES + ENVELOPE_LENGTH, (line) => this.#receive(line));
    readLines(child.stderr, MAX_LOG_LINE_LENGTH, (line) => this.#log.add(line));
    child.on("error", ({ message }) => {
      this.#end(programFailure(`The plugin's process did not start: ${message}`));
    });
    child.on("close", (code, killedBy) => {
      signal?.removeEventListener("abort", cancel);
      this.#end(programFailure(`The plugin's process ended with ${killedBy ?? `status ${code}`}.`));
    });
  }

  request<Result = unknown>(request: object, options: RequestOptions<Result>): Promise<Result> {
    const answer = this.#queue.then(() => this.#requestNow(request, options));
    this.#queue = answer.catch(() => {});
    return answer;
  }

  isOver(): boolean {
    return this.#endedBy !== undefined;
  }

  stop(): Promise<void> {
    this.#end(programFailure("The plugin was stopped."));
    return this.#started.stop();
  }

  async #requestNow<Result>(request: object, options: RequestOptions<Result>): Promise<Result> {
    const { signal, read = (result) => result as Result } = options;
    if (signal?.aborted) {
      throw cancelled();
    }
    // Nothing short of killing it interrupts a guest.
    const cancel = (): void => this.#end(cancelled());
    signal?.addEventListener("abort", cancel);
    try {
      return read(await this.#exchange(request, options));
    } catch (error) {
      this.#end(error instanceof Refusal ? error : programFailure("The call failed."));
      throw error;
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  async #exchange(request: object, options: RequestOptions<unknown>): Promise<unknown> {
    if (this.#endedBy !== undefined) {
      throw programFailure(`Plugin is not active. ${this.#endedBy.message}`);
    }
    const deadline = new Deadline(options.timeoutMs, () => {
      const allowed = count(options.timeoutMs, "millisecond");
      this.#end(programFailure(`The plugin did not answer within ${allowed}, and was stopped.`));
    });
    const over = new AbortController();
    const relay = (wish: unknown): Promise<unknown> =>
      deadline.pausedFor((options.relay ?? refuseRelay)(wish, over.signal));
    this.#lastId += 1;
    const id = this.#lastId;
    this.#log.renew();
    try {
      return await new Promise((resolve, reject) => {
        this.#pending = { id, resolve, reject, relay };
        this.#send({ id, ...request });
      });
    } finally {
      deadline.clear();
      over.abort();
      this.#pending = undefined;
    }
  }

  #send(message: object): void {
    this.#started.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  #receive(line: string): void {
    if (Buffer.byteLength(line) >= MAX_MESSAGE_BYTES + ENVELOPE_LENGTH) {
      this.#end(resultTooLarge());
      return;
    }
    const { id, result, error, log, ticket, wish } = parseMessage(line);
    if (typeof ticket === "number" && wish !== undefined) {
      void this.#answerWish(ticket, wish).then((answer) => this.#send(answer));
    } else if (this.#pending === undefined || id !== this.#pending.id) {
      this.#log.add(typeof log === "string" ? log : line);
    } else if (typeof error === "string") {
      const { code, message, hint } = programFailure(asShown(error));
      this.#end(new Refusal(code, message, this.#hintFor?.(error) ?? hint));
    } else {
      this.#pending.resolve(result);
    }
  }

  async #answerWish(ticket: number, wish: unknown): Promise<RelayAnswer> {
    try {
      return { ticket, value: await (this.#pending?.relay ?? refuseRelay)(wish) };
    } catch (error) {
      return { ticket, failure: toFailure(error) };
    }
  }

  #end(reason: Refusal): void {
    this.#endedBy ??= reason;
    this.#pending?.reject(reason);
    void this.#started.stop();
  }
}
