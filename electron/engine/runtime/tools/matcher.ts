import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { Refusal } from "../../../../shared/failure.ts";

const MATCH_SECONDS = 5;

// Given as text, so that no bundle needs an entry for it.
const PROGRAM = `
const { parentPort } = require("node:worker_threads");
parentPort.on("message", ({ pattern, subject, limit }) => {
  const texts = typeof subject === "string" ? subject.split(/\\r?\\n/) : subject;
  const count = texts.at(-1) === "" ? texts.length - 1 : texts.length;
  const matches = [];
  for (let index = 0; index < count && matches.length < limit; index++) {
    const column = texts[index].search(pattern);
    if (column !== -1) {
      matches.push({ index, column, text: texts[index] });
    }
  }
  parentPort.postMessage(matches);
});`;

export interface Pattern {
  /** The input field that it came from. */
  field: string;
  expression: RegExp;
}

export interface Match {
  /** Of the line or list entry. */
  index: number;
  column: number;
  text: string;
}

/** Tries a pattern on each line of a text, or on each entry of a list. */
export type Matcher = (
  pattern: Pattern,
  subject: string | string[],
  limit: number,
) => Promise<Match[]>;

function tooCostly({ field }: Pattern): Refusal {
  return new Refusal(
    "timeout",
    `"${field}" takes too long to match, so the search was stopped.`,
    "Simplify it. Repeats that nest or overlap, such as (a+)+, are the usual cause.",
  );
}

/** A pattern can backtrack for years, and only a thread of its own can be stopped meanwhile. */
export async function withMatcher<Value>(
  signal: AbortSignal | undefined,
  work: (match: Matcher) => Promise<Value>,
): Promise<Value> {
  const worker = new Worker(PROGRAM, { eval: true, execArgv: [] });

  async function match(
    pattern: Pattern,
    subject: string | string[],
    limit: number,
  ): Promise<Match[]> {
    signal?.throwIfAborted();
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const timer = setTimeout(abort, MATCH_SECONDS * 1000);
    signal?.addEventListener("abort", abort);
    try {
      worker.postMessage({ pattern: pattern.expression, subject, limit });
      const [matches] = await once(worker, "message", { signal: stop.signal });
      return matches;
    } catch (error) {
      // A RangeError is the regular expression running out of stack.
      throw stop.signal.aborted || error instanceof RangeError ? tooCostly(pattern) : error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }

  try {
    await once(worker, "online");
    return await work(match);
  } finally {
    await worker.terminate();
  }
}
