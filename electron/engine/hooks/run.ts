import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../../shared/failure.ts";
import { startProcess } from "../runtime/process/tree.ts";
import type { Launch } from "../runtime/servers/launch.ts";
import { type Ended, hookFailure } from "./verdict.ts";

const MAX_OUTPUT_MIB = 1;
/** A daemon that has left the process group may hold the pipes open for ever. */
const DRAIN_MS = 500;

export function outOfTime(message: string): Refusal {
  return new Refusal("timeout", message, "Try again, or tell the plugin's author.");
}

/** Runs a program on its input. It and all that it started have ended when this settles. */
export async function runToEnd(launch: Launch, input: string, limitMs: number): Promise<Ended> {
  const { child, stop } = startProcess(launch.command, launch.args, launch);
  const closed = new Promise((resolve) => child.once("close", resolve));
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[], bytes: 0 };
  const flood = hookFailure(`It printed more than ${MAX_OUTPUT_MIB} MiB.`);
  const isFlooded = (): boolean => output.bytes > MAX_OUTPUT_MIB * 1024 * 1024;
  let timer: NodeJS.Timeout | undefined;

  const ending = await new Promise<number | Refusal>((resolve) => {
    function collect(stream: Readable, chunks: Buffer[]): void {
      stream.on("data", (chunk: Buffer) => {
        output.bytes += chunk.length;
        if (isFlooded()) {
          resolve(flood);
        } else {
          chunks.push(chunk);
        }
      });
    }

    const late = outOfTime(`It was ended after ${Math.round(limitMs) / 1000} s.`);
    timer = setTimeout(() => resolve(late), limitMs);
    collect(child.stdout, output.stdout);
    collect(child.stderr, output.stderr);
    child.on("error", (error) => resolve(hookFailure(`It did not start: ${error.message}.`)));
    child.on("exit", (code, signal) => resolve(code ?? hookFailure(`It was ended by ${signal}.`)));
    child.stdin.end(input);
  });

  clearTimeout(timer);
  await stop();
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of [child.stdin, child.stdout, child.stderr]) {
    stream.destroy();
  }
  if (ending instanceof Refusal) {
    throw ending;
  }
  if (isFlooded()) {
    throw flood;
  }
  const stdout = Buffer.concat(output.stdout).toString();
  return { code: ending, stdout, stderr: Buffer.concat(output.stderr).toString() };
}
