import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../../../shared/failure.ts";
import type { ProgramResult } from "../../../../shared/program.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { toFailure } from "../../base/files/system-error.ts";
import { readLedger } from "../../state/ledger.ts";
import {
  type Approved,
  approvedExtension,
  approvedProgram,
  nativeAccess,
  type Runnable,
} from "../../trust/approved.ts";
import { SlotIndex } from "../../trust/find.ts";
import type { CallContext, Guest, GuestHost, GuestRequest } from "./guest.ts";
import type { Launch } from "./launch.ts";

// Code that has lost its approval is not left to run for as long as a call may.
const SHUTDOWN_GRACE_MS = 2000;

export type ProgramRequest = Omit<GuestRequest, "context">;

function entryBytes({ sealed, program }: Approved<Runnable>): Uint8Array {
  const file = sealed.content.snapshot.files.get(program.entry);
  if (file === undefined) {
    throw new Error(`${sealed.id} was read as valid without ${program.entry}.`);
  }
  return file.bytes;
}

async function startGuest(runnable: Approved<Runnable>, host: GuestHost): Promise<Guest> {
  const { sealed, program } = runnable;
  switch (program.type) {
    case "wasm": {
      const { startSandbox } = await import("../wasm/start.ts");
      return startSandbox(entryBytes(runnable), program, host.log, sealed.folder);
    }
    case "node": {
      const { startNative } = await import("./native.ts");
      return startNative(runnable, entryBytes(runnable), host);
    }
    case "module":
      throw new Error(`${sealed.id} has no process of its own.`);
  }
}

/** Only the wait is given up, because other calls may be waiting for the same start. */
export function unlessCancelled<Started>(
  starting: Promise<Started>,
  signal?: AbortSignal,
): Promise<Started> {
  return new Promise((resolve, reject) => {
    const cancel = (): void =>
      reject(new Refusal("cancelled", "The call was cancelled.", "Make the call again."));
    if (signal?.aborted) {
      cancel();
    }
    signal?.addEventListener("abort", cancel);
    starting.then(resolve, reject).finally(() => signal?.removeEventListener("abort", cancel));
  });
}

/** One life of a plugin's program, from `init` to `shutdown`. */
export class Instance {
  readonly launch: Launch;
  readonly #host: GuestHost;
  readonly #starting: Promise<Guest>;
  readonly #loading = new AbortController();
  #guest: Guest | undefined;
  #state: "starting" | "running" | "failed" = "starting";
  #isRetired = false;

  /** It starts once `ready` has resolved. */
  constructor(launch: Launch, host: GuestHost, ready: Promise<void>) {
    this.launch = launch;
    this.#host = { ...host, signal: this.#loading.signal };
    this.#starting = ready.then(() => this.#start());
    this.#starting.catch(() => {
      this.#state = "failed";
    });
  }

  /** Whether it is alive, with these very bytes, settings and access. */
  serves({ sealed, settings }: Launch): boolean {
    return (
      this.#state !== "failed" &&
      !this.#guest?.isOver() &&
      sealed.folder === this.launch.sealed.folder &&
      isDeepStrictEqual(settings, this.launch.settings) &&
      isDeepStrictEqual(nativeAccess(sealed), nativeAccess(this.launch.sealed))
    );
  }

  async started(): Promise<void> {
    await this.#starting;
  }

  async call(
    request: ProgramRequest,
    context: Partial<CallContext> = {},
    signal?: AbortSignal,
  ): Promise<ProgramResult> {
    const guest = await unlessCancelled(this.#starting, signal);
    this.#assertInUse();
    return guest.call({ ...request, context: this.#contextWith(context) }, signal);
  }

  /** From now on it neither starts nor takes a call. */
  retire(): void {
    this.#isRetired = true;
  }

  async stop(): Promise<void> {
    const guest = this.#guest;
    if (guest === undefined) {
      this.#loading.abort();
      return;
    }
    if (this.#state === "running" && !guest.isOver()) {
      const deadline = setTimeout(() => void guest.stop(), SHUTDOWN_GRACE_MS);
      await this.#lifecycle(guest, "shutdown").catch((error: unknown) =>
        this.#host.log(`Its shutdown failed. ${toFailure(error).message}`),
      );
      clearTimeout(deadline);
    }
    await guest.stop();
  }

  /** What was read earlier is not enough to start code from: both copies are hashed again. */
  async #start(): Promise<Guest> {
    const known = this.launch.sealed;
    const { workspace } = known;
    const slot = new SlotIndex(workspace, readLedger(workspace)).require(refKey(known));
    const sealed = await approvedExtension(workspace, slot);
    if (sealed.folder !== known.folder) {
      throw new Refusal("source-changed", `${known.id} changed as it was starting.`, "Try again.");
    }
    this.#assertInUse();
    const guest = await startGuest(approvedProgram(sealed), this.#host);
    this.#guest = guest;
    try {
      this.#assertInUse();
      await this.#lifecycle(guest, "init");
    } catch (error) {
      await guest.stop();
      throw error;
    }
    this.#state = "running";
    return guest;
  }

  async #lifecycle(guest: Guest, method: "init" | "shutdown"): Promise<void> {
    const request = { method, handler: method, input: null, context: this.#contextWith({}) };
    const { notifications } = await guest.call(request);
    // No caller is waiting for these.
    for (const { level, message } of notifications) {
      this.#host.log(`${level}: ${message}`);
    }
  }

  #contextWith(given: Partial<CallContext>): CallContext {
    return {
      session_id: given.session_id ?? null,
      message_id: given.message_id ?? null,
      agent: given.agent ?? null,
      model: given.model ?? null,
      plugin_id: this.launch.sealed.id,
      cwd: given.cwd ?? this.#host.project,
      extra: { ...given.extra, config: this.launch.settings },
    };
  }

  #assertInUse(): void {
    if (this.#isRetired) {
      const message = `${this.launch.sealed.id} was stopped before it could answer.`;
      throw new Refusal("cancelled", message, "Make the call again.");
    }
  }
}
