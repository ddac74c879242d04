import type { ProgramResult } from "../../../../shared/program.ts";
import type { Policy } from "../../trust/policy/policy.ts";

/** The most that a request or a result may be, as JSON. */
export const MAX_MESSAGE_BYTES = 1024 * 1024;

/** In the guest ABI's own spelling. */
export interface CallContext {
  session_id: string | null;
  message_id: string | null;
  agent: string | null;
  model: string | null;
  plugin_id: string;
  cwd: string;
  extra: { call_id?: string; config?: Record<string, unknown> };
}

export interface GuestRequest {
  method: "init" | "shutdown" | "command" | "tool" | "hook";
  /** A contribution's `handler`, or the method again for `init` and `shutdown`. */
  handler: string;
  input: unknown;
  context: CallContext;
}

/** A program in a child process of its own. Calls are answered one at a time, in order. */
export interface Guest {
  /** A trap, a throw, a ceiling or a bad result is a `Refusal`, and ends the guest. */
  call(request: GuestRequest, signal?: AbortSignal): Promise<ProgramResult>;
  isOver(): boolean;
  /** Kills the process. Safe to call again. */
  stop(): Promise<void>;
}

/** What a guest logs or prints, a line at a time. */
export type GuestLog = (line: string) => void;

/** Where a program runs. */
export interface GuestHost {
  project: string;
  policy?: Policy;
  log: GuestLog;
  signal?: AbortSignal;
}
