import { type ErrorCode, type Failure, Refusal } from "../../../shared/failure.ts";
import { expectedFailure } from "../base/files/system-error.ts";

const SOURCE_FAULTS = new Set<ErrorCode>([
  "cancelled",
  "offline",
  "timeout",
  "rate-limited",
  "remote-refused",
  "remote-fault",
]);

/** Whether it would stop every other package of the source too. */
export function isSourceFault({ code }: Refusal): boolean {
  return SOURCE_FAULTS.has(code);
}

/** The failure of one package. A fault of its whole source is thrown on. */
export function packageFailure(error: unknown): Failure {
  if (error instanceof Refusal && isSourceFault(error)) {
    throw error;
  }
  return expectedFailure(error);
}
