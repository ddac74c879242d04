import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import type { ProgramResult } from "../../../../shared/program.ts";
import { count } from "../../../../shared/wording.ts";
import { INSTALLATION_ROOT } from "../../installation.ts";
import { type Started, startProcess } from "../process/tree.ts";
import { type Guest, type GuestLog, type GuestRequest, MAX_MESSAGE_BYTES } from "./guest.ts";
import { asShown, RationedLog, readLines } from "./guest-output.ts";
import { parseResult, programFailure } from "./result.ts";
import { type LoadRequest, MAX_LOG_LINE_LENGTH } from "./wire.ts";

/** Loading includes the start of a process, which a short timeout for calls would never allow. */
const LEAST_LOAD_TIMEOUT_MS = 5000;
/** Room for what a reply has around its result. */
const ENVELOPE_LENGTH = 64;

export interface GuestOptions {
  /** The bundle in dist/guests/, without its extension. It speaks the protocol of wire.ts. */
  bundle: string;
  nodeOptions?: string[];
  cwd: string;
  /** Sent with the first request, as JSON. */
  load: unknown;
  timeoutMs: number;
  mayNotify: boolean;
  log: GuestLog;
}

interface Pending {
  id: number;
  resolve(result: unknown): void;
  reject(refusal: Refusal): void;
}

function cancelled(): Refusal {
  return new Refusal("cancelled", "The call was cancelled.", "Call again if you still need it.");
}

function resultTooLarge(): Refusal {
  return programFailure("The plugin's result is over 1 MiB.");
}

function checkSize({ input, context }: GuestRequest): void {
  if (Buffer.byteLength(JSON.stringify({ protocol: 1, input, context })) > MAX_MESSAGE_BYTES) {
    throw new Refusal("limit-exceeded", "The plugin's input is over 1 MiB.", "Send it less.");
  }
}

/** Empty for a line that a program printed itself. */
function parseMessage(line: string): Record<string, unknown> {
  try {
    return line.startsWith("{") ? JSON.parse(line) : {};
  } catch {
    return {};
  }
}

function startBundle({ bundle, nodeOptions = [], cwd }: GuestOptions): Started {
  const script = join(INSTALLATION_ROOT, "dist", "guests", `${bundle}.cjs`);
  if (!existsSync(script)) {
    const hint = "Install Plugseal again. In a clone, run: npm run build -- guests";
    throw new Refusal("internal", `${script} is missing.`, hint);
  }
  const env = { ELECTRON_RUN_AS_NODE: "1" };
  return startProcess(process.execPath, [...nodeOptions, script], { cwd, env });
}

class GuestProcess implements Guest {
  readonly #options: GuestOptions;
  readonly #started: Started;
  readonly #log: RationedLog;
  #queue: Promise<unknown> = Promise.resolve();
  #lastId = 0;
  #pending: Pending | undefined;
  #endedBy: Refusal | undefined;

  constructor(options: GuestOptions) {
    this.#options = options;
    this.#log = new RationedLog(options.log);
    this.#started = startBundle(options);
    const { child } = this.#started;
    readLines(child.stdout, MAX_MESSAGE_BYTES + ENVELOPE_LENGTH, (line) => this.#receive(line));
    readLines(child.stderr, MAX_LOG_LINE_LENGTH, (line) => this.#log.add(line));
    child.on("error", ({ message }) => {
      this.#end(programFailure(`The plugin's process did not start: ${message}`));
    });
    child.on("close", (code, signal) => {
      this.#end(programFailure(`The plugin's process ended with ${signal ?? `status ${code}`}.`));
    });
  }

  async load(): Promise<void> {
    const { load, timeoutMs } = this.#options;
    await this.#exchange({ method: "load", load }, Math.max(timeoutMs, LEAST_LOAD_TIMEOUT_MS));
  }

  call(request: GuestRequest, signal?: AbortSignal): Promise<ProgramResult> {
    const answer = this.#queue.then(() => this.#callNow(request, signal));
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

  async #callNow(request: GuestRequest, signal?: AbortSignal): Promise<ProgramResult> {
    if (signal?.aborted) {
      throw cancelled();
    }
    checkSize(request);
    // Nothing short of killing it interrupts a guest.
    const cancel = (): void => this.#end(cancelled());
    signal?.addEventListener("abort", cancel);
    try {
      const result = await this.#exchange(request, this.#options.timeoutMs);
      return parseResult(result, this.#options.mayNotify);
    } catch (error) {
      this.#end(error instanceof Refusal ? error : programFailure("The call failed."));
      throw error;
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  async #exchange(
    request: GuestRequest | LoadRequest<unknown>,
    timeoutMs: number,
  ): Promise<unknown> {
    if (this.#endedBy !== undefined) {
      throw programFailure(`Plugin is not active. ${this.#endedBy.message}`);
    }
    const deadline = setTimeout(() => {
      const allowed = count(timeoutMs, "millisecond");
      this.#end(programFailure(`The plugin did not answer within ${allowed}, and was stopped.`));
    }, timeoutMs);
    this.#lastId += 1;
    const id = this.#lastId;
    this.#log.renew();
    try {
      return await new Promise((resolve, reject) => {
        this.#pending = { id, resolve, reject };
        this.#started.child.stdin.write(`${JSON.stringify({ id, ...request })}\n`);
      });
    } finally {
      clearTimeout(deadline);
      this.#pending = undefined;
    }
  }

  #receive(line: string): void {
    if (Buffer.byteLength(line) >= MAX_MESSAGE_BYTES + ENVELOPE_LENGTH) {
      this.#end(resultTooLarge());
      return;
    }
    const { id, result, error, log } = parseMessage(line);
    if (this.#pending === undefined || id !== this.#pending.id) {
      this.#log.add(typeof log === "string" ? log : line);
    } else if (typeof error === "string") {
      this.#end(programFailure(asShown(error)));
    } else {
      this.#pending.resolve(result);
    }
  }

  #end(reason: Refusal): void {
    this.#endedBy ??= reason;
    this.#pending?.reject(reason);
    void this.#started.stop();
  }
}

/**
 * Starts one of Plugseal's guest bundles with an empty environment, and has it load a program. The
 * process and all that it starts end on a missed deadline, on any failure, and with this process.
 */
export async function startGuestProcess(options: GuestOptions): Promise<Guest> {
  const guest = new GuestProcess(options);
  await guest.load();
  return guest;
}
