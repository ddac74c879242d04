/** A kept warden runs the jobs that arrive on its input, side by side, until that closes. */
import { closeSync, fstatSync, readSync } from "node:fs";
import { Socket } from "node:net";
import { exit, reap } from "./kernel.ts";
import { type Instruction, type Job, type Report, splitLines } from "./messages.ts";
import { endJob, newPipe, newSpool, startJob } from "./processes.ts";

interface Running {
  id: number;
  stdin: Socket;
  stdout: number;
  stderr: number;
  watch: NodeJS.Timeout;
}

const WATCH_MS = 50;
const HEAD_BYTES = 256;
const MAX_MIB = 16;
const MAX_BYTES = MAX_MIB * 1024 * 1024;
const NOT_STARTED = 126;

/** By the id of its process. */
const running = new Map<number, Running>();

function report(message: Report): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

function textOf(fd: number, limit: number = MAX_BYTES): string {
  const bytes = Buffer.alloc(Math.min(fstatSync(fd).size, limit));
  return bytes.toString("utf8", 0, bytes.length && readSync(fd, bytes, 0, bytes.length, 0));
}

function isFlooded({ stdout, stderr }: Pick<Running, "stdout" | "stderr">): boolean {
  return [stdout, stderr].some((fd) => fstatSync(fd).size > MAX_BYTES);
}

function start(id: number, job: Job): void {
  const [readEnd, writeEnd] = newPipe();
  const [stdout, stderr] = [newSpool(), newSpool()];
  try {
    const pid = startJob(job, [readEnd, stdout, stderr]);
    // A job need not read its input.
    const stdin = new Socket({ fd: writeEnd, readable: false }).on("error", () => {});
    let head = "";
    const watch = setInterval(() => {
      const seen = textOf(stdout, HEAD_BYTES);
      if (seen !== head) {
        head = seen;
        report({ id, head });
      }
      if (isFlooded({ stdout, stderr })) {
        endJob(pid);
      }
    }, WATCH_MS);
    running.set(pid, { id, stdin, stdout, stderr, watch });
  } catch (error) {
    report({ id, result: { code: NOT_STARTED, stdout: "", stderr: (error as Error).message } });
    closeSync(stdout);
    closeSync(stderr);
    closeSync(writeEnd);
  }
  closeSync(readEnd);
}

function finish(job: Running, code: number): void {
  const { id, stdin, stdout, stderr, watch } = job;
  clearInterval(watch);
  const result = isFlooded(job)
    ? { code: 1, stdout: "", stderr: `It printed more than ${MAX_MIB} MiB.` }
    : { code, stdout: textOf(stdout), stderr: textOf(stderr) };
  report({ id, result });
  stdin.destroy();
  closeSync(stdout);
  closeSync(stderr);
}

/** Each job also gets the variables in `added`. */
export function runJobs(added: Record<string, string>): void {
  let isRetired = false;

  function collect(): void {
    const { ended, isAlone } = reap();
    for (const [pid, code] of ended) {
      const job = running.get(pid);
      if (job !== undefined) {
        running.delete(pid);
        finish(job, code);
      }
    }
    if (isRetired && isAlone) {
      exit(0);
    }
  }

  function obey(line: string): void {
    const { id, job, input }: Instruction = JSON.parse(line);
    if (job !== undefined) {
      start(id, { ...job, env: { ...job.env, ...added } });
    } else if (id === 0) {
      isRetired = true;
      collect();
    } else {
      for (const [pid, { stdin }] of [...running].filter(([, each]) => each.id === id)) {
        if (input === undefined) {
          endJob(pid);
        } else {
          stdin.end(input);
        }
      }
    }
  }

  process.on("SIGCHLD", collect);
  process.stdin.setEncoding("utf8").on("data", splitLines(obey));
  process.stdin.on("close", () => exit(0));
  report({ id: 0 });
}
