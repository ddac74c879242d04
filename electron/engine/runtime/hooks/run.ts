import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { Refusal } from "../../../../shared/failure.ts";
import { type Command, type Started, startProcess } from "../../base/process/tree.ts";
import { type Ended, hookFailure } from "./verdict.ts";

/** A daemon that has left the process group may hold the pipes open for ever. */
const DRAIN_MS = 500;

interface RunBounds {
  /** For standard output and standard error, each. */
  streamMib?: number;
  signal?: AbortSignal;
  /** Whether what it started stays, if it exits by itself. */
  leavesHelpers?: boolean;
  /** Gets its standard output as it comes. */
  hear?(chunk: Buffer): void;
}

export function outOfTime(message: string): Refusal {
  return new Refusal("timeout", message, "Try again, or tell the plugin's author.");
}

function notStarted(error: Error): Refusal {
  return hookFailure(`It did not start: ${error.message}.`);
}

function cancelled(): Refusal {
  return new Refusal("cancelled", "The call was cancelled.", "Make it again if it is needed.");
}

/** Some failures, such as arguments that are too long for the system, are thrown at once. */
function start(launch: Command, leavesHelpers: boolean): Started {
  try {
    return startProcess(launch.command, launch.args, launch, leavesHelpers);
  } catch (error) {
    throw notStarted(error as Error);
  }
}

/** Runs a program on its input. It has ended when this settles, and by default all that it started. */
export async function runToEnd(
  launch: Command,
  input: string,
  limitMs: number,
  { streamMib = 1, signal, leavesHelpers = false, hear }: RunBounds = {},
): Promise<Ended> {
  if (signal?.aborted) {
    throw cancelled();
  }
  const { child, stop } = start(launch, leavesHelpers);
  const closed = new Promise((resolve) => child.once("close", resolve));
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[], isFlooded: false };
  const flood = hookFailure(`It printed more than ${streamMib} MiB.`);
  const listening = new AbortController();
  let timer: NodeJS.Timeout | undefined;

  const ending = await new Promise<number | Refusal>((resolve) => {
    function collect(stream: Readable, chunks: Buffer[]): void {
      let bytes = 0;
      stream.on("data", (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes > streamMib * 1024 * 1024) {
          output.isFlooded = true;
          resolve(flood);
        } else {
          chunks.push(chunk);
        }
      });
    }

    const late = outOfTime(`It was ended after ${Math.round(limitMs) / 1000} s.`);
    timer = setTimeout(() => resolve(late), limitMs);
    signal?.addEventListener("abort", () => resolve(cancelled()), { signal: listening.signal });
    collect(child.stdout, output.stdout);
    collect(child.stderr, output.stderr);
    child.stdout.on("data", (chunk: Buffer) => hear?.(chunk));
    child.on("error", (error) => resolve(notStarted(error)));
    child.on("exit", (code, killer) => resolve(code ?? hookFailure(`It was ended by ${killer}.`)));
    child.stdin.end(input);
  });

  clearTimeout(timer);
  listening.abort();
  await stop();
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of [child.stdin, child.stdout, child.stderr]) {
    stream.destroy();
  }
  if (ending instanceof Refusal) {
    throw ending;
  }
  if (output.isFlooded) {
    throw flood;
  }
  const stdout = Buffer.concat(output.stdout).toString();
  return { code: ending, stdout, stderr: Buffer.concat(output.stderr).toString() };
}

/** Starts a program on its input, and neither waits for it nor hears it. */
export function runInBackground(
  { command, args, cwd, env, inputs = [] }: Command,
  input: string,
): void {
  const options = { cwd, env, detached: true, windowsHide: true };
  const pipes = inputs.map(() => "pipe" as const);
  const child = spawn(command, args, { ...options, stdio: ["pipe", "ignore", "ignore", ...pipes] });
  for (const [index, bytes] of inputs.entries()) {
    const pipe = child.stdio?.[3 + index] as Writable | undefined;
    pipe?.on("error", () => {}).end(bytes, () => pipe.destroy());
  }
  child.on("error", () => {});
  child.stdin?.on("error", () => {}).end(input);
  child.unref();
}
