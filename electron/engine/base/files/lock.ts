import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { hostname, uptime } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../../../shared/failure.ts";
import { sha256 } from "../snapshot/hash.ts";
import { namesIn } from "./names-in.ts";
import { removeFile } from "./retry.ts";
import { errnoOf, expectedFailure } from "./system-error.ts";

// A lock is a folder of empty files, one ticket for each process that wants it. Whoever adds a
// ticket and then finds no other holds the lock. No name is used twice, so two processes that
// clear a dead one's ticket at the same moment cannot clear a live one's by mistake.

const TICKET = /^([0-9a-f]{16})-([1-9]\d*)-[0-9a-f-]{36}$/;
const HEARTBEAT_MS = 2_000;
const SILENCE_MS = 30_000;
const PATIENCE_MS = 60_000;
const LONGEST_PAUSE_MS = 200;

export interface Lock {
  isHeld(): boolean;
  /** A holder that stalls can lose the lock to another computer, so it calls this before it writes. */
  assertHeld(): void;
  release(): void;
}

/** Names the processes whose ids mean the same as ours. A container has ids of its own. */
function processSpace(): string {
  const namespace = fs.existsSync("/proc/self/ns/pid") ? fs.readlinkSync("/proc/self/ns/pid") : "";
  return sha256(hostname() + namespace).slice(0, 16);
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return errnoOf(error) === "ESRCH";
  }
}

/**
 * A process that is only stopped or asleep will write on when it wakes, so it keeps the lock.
 * Silence decides where the id says nothing: it is from elsewhere, or from before a restart.
 */
function isAbandoned(folder: string, ticket: string): boolean {
  const [, space, pid] = TICKET.exec(ticket) ?? [];
  const stats = fs.statSync(join(folder, ticket), { throwIfNoEntry: false });
  if (stats === undefined) {
    return true;
  }
  const silence = Date.now() - stats.mtimeMs;
  if (space !== processSpace()) {
    return Math.abs(silence) > SILENCE_MS;
  }
  return hasEnded(Number(pid)) || silence > uptime() * 1000 + SILENCE_MS;
}

/** Clears the abandoned ones on the way. */
function liveTickets(folder: string): string[] {
  const names = namesIn(folder);
  const live: string[] = [];
  for (const ticket of names.filter((name) => TICKET.test(name))) {
    if (isAbandoned(folder, ticket)) {
      removeFile(join(folder, ticket));
    } else {
      live.push(ticket);
    }
  }
  return live;
}

function showLife(path: string): void {
  try {
    fs.utimesSync(path, new Date(), new Date());
  } catch (error) {
    // `isHeld` tells whether this has cost the lock.
    expectedFailure(error);
  }
}

function hold(path: string): Lock {
  // At once too, because a network disk has dated the ticket by a clock of its own.
  showLife(path);
  const heartbeat = setInterval(() => showLife(path), HEARTBEAT_MS).unref();
  return {
    isHeld: () => fs.existsSync(path),
    assertHeld() {
      if (!fs.existsSync(path)) {
        const message = "This change took too long, and another Plugseal took over the lock.";
        throw new Refusal("busy", message, "Wait for the other Plugseal to finish, and try again.");
      }
    },
    release() {
      clearInterval(heartbeat);
      removeFile(path);
    },
  };
}

/** Undefined when another has it, or is reaching for it at the same moment. */
export function tryLock(folder: string): Lock | undefined {
  if (liveTickets(folder).length > 0) {
    return undefined;
  }
  const ticket = `${processSpace()}-${process.pid}-${randomUUID()}`;
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  fs.closeSync(fs.openSync(join(folder, ticket), "wx"));
  const lock = hold(join(folder, ticket));
  let isAlone = false;
  try {
    isAlone = liveTickets(folder).every((each) => each === ticket);
    return isAlone ? lock : undefined;
  } finally {
    if (!isAlone) {
      lock.release();
    }
  }
}

export function lockFolder(home: string): string {
  return join(home, "lock");
}

function busy(home: string): Refusal {
  const pid = TICKET.exec(liveTickets(lockFolder(home))[0] ?? "")?.[2];
  const other = pid === undefined ? "Another Plugseal" : `Another Plugseal, process ${pid},`;
  const hint = `Wait for it or end it. If that process is not Plugseal, delete ${lockFolder(home)}.`;
  return new Refusal("busy", `${other} is writing to ${home}. Nothing was changed.`, hint);
}

async function waitForLock(home: string): Promise<Lock> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let pause = 10; performance.now() < deadline; pause *= 1.3) {
    const lock = tryLock(lockFolder(home));
    if (lock !== undefined) {
      return lock;
    }
    // At random, so that two who met do not meet again.
    await sleep(Math.random() * Math.min(pause, LONGEST_PAUSE_MS));
  }
  throw busy(home);
}

/** Runs `work` under the one lock that the app and the CLI share. */
export async function withLock<Value>(
  home: string,
  work: (lock: Lock) => Promise<Value>,
): Promise<Value> {
  const lock = await waitForLock(home);
  try {
    return await work(lock);
  } finally {
    lock.release();
  }
}
