import { Refusal } from "../../../../../shared/failure.ts";
import { outOfTime } from "../run.ts";
import { hookFailure } from "../verdict.ts";

/** Fixed words, so that nothing which a failing handler printed can reach the model. */
const FAILURES = {
  timeout: "hook handler timed out",
  output: "hook handler returned malformed output",
  exit: "hook handler exited unsuccessfully",
  field: "required hook event field is unavailable",
  other: "hook handler failed validation or execution",
};

export function handlerFailure(cause: keyof typeof FAILURES): Refusal {
  const message = `The cause: ${FAILURES[cause]}.`;
  return cause === "timeout" ? outOfTime(message) : hookFailure(message);
}

/** A refusal that is about whether the tool may run, and not how it ran, keeps its words and its hint. */
export function asHandlerFailure(error: unknown): unknown {
  if (!(error instanceof Refusal)) {
    return error;
  }
  if (error.code === "timeout") {
    return handlerFailure("timeout");
  }
  const isOfRun = ["tool-failed", "invalid-input", "limit-exceeded"].includes(error.code);
  return isOfRun ? handlerFailure("other") : error;
}
