import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../../../../shared/failure.ts";
import { isObject } from "../../../../../shared/json-object.ts";
import type { HookEffect } from "../../../../../shared/local-tool.ts";
import { outOfTime } from "../run.ts";
import { type Ended, hookFailure, NO_REASON, type Verdict } from "../verdict.ts";

interface Kind {
  /** The effect that a hook must have to say this. Absent for any. */
  effect?: HookEffect;
  /** The one field that goes with `kind`. */
  field?: string;
  verdict(value: unknown): Verdict;
}

const MAX_TEXT_BYTES = 16 * 1024;
const MAX_INPUT_BYTES = 1024 * 1024;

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

function text(value: unknown): string {
  if (typeof value !== "string" || Buffer.byteLength(value) > MAX_TEXT_BYTES) {
    throw handlerFailure("output");
  }
  return value;
}

function denying(reason: unknown): Verdict {
  return { denial: text(reason).trim() || NO_REASON };
}

function rewriting(input: unknown): Verdict {
  if (!isObject(input) || Buffer.byteLength(JSON.stringify(input)) > MAX_INPUT_BYTES) {
    throw handlerFailure("output");
  }
  return { edit: { tool_input: input } };
}

function nothing(): Verdict {
  return {};
}

/** `allow` says nothing, because a hook never grants. */
const KINDS = new Map<unknown, Kind>([
  ["abstain", { verdict: nothing }],
  ["observe", { effect: "observe", verdict: nothing }],
  ["allow", { effect: "allow_deny", verdict: nothing }],
  ["deny", { effect: "allow_deny", field: "reason", verdict: denying }],
  ["continue_workflow", { effect: "continue_workflow", field: "reason", verdict: denying }],
  ["rewrite_input", { effect: "rewrite_input", field: "input", verdict: rewriting }],
  [
    "add_context",
    { effect: "add_context", field: "context", verdict: (value) => ({ context: text(value) }) },
  ],
  [
    "replace_output",
    {
      effect: "replace_output",
      field: "output",
      verdict: (output) => ({ edit: { tool_response: output } }),
    },
  ],
]);

function parsed(stdout: string): unknown {
  try {
    return JSON.parse(stdout);
  } catch {
    throw handlerFailure("output");
  }
}

/** Reads what a handler printed. Throws when it failed, or said what its effect does not allow. */
export function replyVerdict(effect: HookEffect, { code, stdout }: Ended): Verdict {
  if (code !== 0) {
    throw handlerFailure("exit");
  }
  if (effect === "observe" && stdout.trim() === "") {
    return {};
  }
  const reply = parsed(stdout);
  const { kind: name, ...rest } = isObject(reply) ? reply : {};
  const kind = KINDS.get(name);
  if (kind === undefined || (kind.effect ?? effect) !== effect) {
    throw handlerFailure("output");
  }
  const expected = kind.field === undefined ? [] : [kind.field];
  if (!isDeepStrictEqual(Object.keys(rest), expected)) {
    throw handlerFailure("output");
  }
  return kind.verdict(Object.values(rest)[0]);
}
