import {
  type RequestOptions,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
} from "@modelcontextprotocol/client";
import { Refusal } from "../../../../shared/failure.ts";
import { withRefusals } from "../confinement/hosts/refused.ts";
import type { Listener } from "./caller.ts";
import { SessionExpired } from "./session-expired.ts";
import type { Supervisor } from "./supervisor.ts";

const UNAUTHORIZED = [401, 403];
const NOT_FOUND = 404;

/** Ends the connection over a status that says nothing about any one tool. */
export function failForStatus(error: SdkHttpError, supervisor: Supervisor): void {
  supervisor.log.add(error.message.replace(/[\r\n]/g, " "));
  const hint = UNAUTHORIZED.includes(error.status)
    ? "Check its credentials, and what your account may do there."
    : undefined;
  supervisor.fail(`answered with HTTP ${error.status}.`, hint);
}

export interface Bounds {
  signal: AbortSignal | undefined;
  silenceMs: number;
  hasSession: boolean;
  listener: Listener;
}

/** One request. If it runs out of time it is cancelled, and the server goes on serving. */
export async function boundedCall<Result>(
  supervisor: Supervisor,
  { signal, silenceMs, hasSession, listener }: Bounds,
  send: (options: RequestOptions) => Promise<Result>,
): Promise<Result> {
  const logged = supervisor.log.fromNow();
  try {
    return await send({
      signal,
      timeout: silenceMs,
      resetTimeoutOnProgress: true,
      onprogress: ({ progress, total, message }) =>
        listener.progress?.({
          progress,
          total,
          message: message && supervisor.redactor.text(message),
        }),
    });
  } catch (error) {
    if (signal?.aborted) {
      throw new Refusal("cancelled", "The call was cancelled.", "Call the tool again if need be.");
    }
    if (error instanceof SdkHttpError) {
      failForStatus(error, supervisor);
      if (error.status === NOT_FOUND && hasSession) {
        throw new SessionExpired(supervisor.reason());
      }
    } else if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
      const message = `The call was cancelled after ${silenceMs / 60_000} minutes of silence.`;
      throw new Refusal("timeout", message, "It may have done part of its work. Check that first.");
    }
    supervisor.assertRunning();
    throw new Refusal(
      "tool-failed",
      `The call failed: ${supervisor.describe(error)}`,
      supervisor.confinementHint(withRefusals(supervisor.describe(error), logged())) ??
        "Check the input against the tool's schema, and read the server's log.",
    );
  } finally {
    supervisor.startCounting();
  }
}
