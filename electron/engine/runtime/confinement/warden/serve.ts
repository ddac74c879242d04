/**
 * Makes a call on behalf of confined code, or refuses it. To check the call and let it go on would
 * not do, since another thread of the code could change the path in between.
 */
import { closeSync, constants, readFileSync } from "node:fs";
import { constants as system } from "node:os";
import type { Configuration } from "../configuration.ts";
import { type Call, CREAT, type Effect, numberHere, OPEN, WATCHED } from "./calls.ts";
import { check, type Target } from "./check.ts";
import {
  type Argument,
  answer,
  answerWithFile,
  bytesAt,
  failure,
  isWaiting,
  pathAt,
  perform,
  type Request,
} from "./kernel.ts";
import { bytesOf, Pins } from "./pin.ts";

const { O_CREAT, O_EXCL, O_NOCTTY, O_NOFOLLOW, O_NONBLOCK, O_TRUNC, O_WRONLY } = constants;
const O_CLOEXEC = 0o2000000;
const AT_SYMLINK_FOLLOW = 0x400;
const FCNTL = numberHere([72, 25]) ?? 0;
const SET_FLAGS = 4;
const MAX_ATTRIBUTE_BYTES = 65536;
const RETRY_MS = 5;

/** A call as the warden makes it. */
interface OwnCall {
  number: number;
  args: Argument[];
  targets: Target[];
}

function asArgument(path: string): Buffer {
  return bytesOf(`${path}\0`);
}

function asInteger(value: bigint = 0n): number {
  return Number(BigInt.asIntN(32, value));
}

function takeOverUmask(pid: number): void {
  const mask = readFileSync(`/proc/${pid}/status`, "latin1").match(/^Umask:\s*(\d+)/m)?.[1];
  process.umask(mask ?? "077");
}

function followsLink(call: Call, index: number, effect: Effect, args: bigint[]): boolean {
  if (call.followFlags !== undefined) {
    return index === 1 && (asInteger(args[call.followFlags]) & AT_SYMLINK_FOLLOW) !== 0;
  }
  if (call.openFlags !== undefined) {
    const flags = asInteger(args[call.openFlags]);
    const isNew = (flags & O_CREAT) !== 0 && (flags & O_EXCL) !== 0;
    return !isNew && (flags & O_NOFOLLOW) === 0;
  }
  return (effect === "write" || effect === "permit") && !call.isOfLink;
}

/** The same call, with all that it points to copied and its paths pinned. */
function ownCall(call: Call, { pid, number, args }: Request, pins: Pins): OwnCall {
  const own: Argument[] = [...args];
  const targets = Object.entries(call.paths).map(([key, effect]): Target => {
    const index = Number(key);
    const given = args[index] ?? 0n;
    const path = call.byPath ? `/proc/self/fd/${asInteger(given)}` : pathAt(pid, given);
    const from = call.isRelative ? asInteger(args[index - 1]) : -1;
    const target = pins.pin(path, from, followsLink(call, index, effect, args));
    own[index] = asArgument(target.held);
    return { ...target, effect };
  });
  if (call.text !== undefined) {
    own[call.text] = asArgument(pathAt(pid, args[call.text] ?? 0n));
  }
  if (call.bytes !== undefined) {
    const length = Number(args[call.bytes + 1]);
    if (length < 0 || length > MAX_ATTRIBUTE_BYTES) {
      throw failure("E2BIG");
    }
    // Padded, or the kernel would read on into the warden's memory.
    own[call.bytes] = Buffer.concat([bytesAt(pid, args[call.bytes] ?? 0n, length)], length + 1);
  }
  if (call.followFlags !== undefined) {
    own[call.followFlags] = targets[0]?.isOpenFile ? AT_SYMLINK_FOLLOW : 0;
  }
  const byPath = (call.byPath && numberHere(call.byPath)) ?? number;
  const needsFolder = byPath !== number && WATCHED.get(byPath)?.isRelative;
  return { number: byPath, args: needsFolder ? [0, ...own] : own, targets };
}

/** Undefined while it is a named pipe that nobody reads: the warden itself must never wait. */
function open({ number, args, targets }: OwnCall, at: number, flags: number): number | undefined {
  const [{ stats, isOpenFile }] = targets as [Target];
  const waits = stats?.isFIFO() && (flags & O_NONBLOCK) === 0;
  const added = O_NOCTTY | (isOpenFile ? 0 : O_NOFOLLOW) | (waits ? O_NONBLOCK : 0);
  try {
    const fd = perform(
      number,
      args.map((each, index) => (index === at ? flags | added : each)),
    );
    if (waits) {
      perform(FCNTL, [fd, SET_FLAGS, flags]);
    }
    return fd;
  } catch (error) {
    if (waits && (error as NodeJS.ErrnoException).errno === -system.errno.ENXIO) {
      return undefined;
    }
    throw error;
  }
}

function creatAsOpen(request: Request): Request {
  const [path = 0n, mode = 0n] = request.args;
  const args = [path, BigInt(O_CREAT | O_WRONLY | O_TRUNC), mode];
  return WATCHED.get(request.number) === CREAT
    ? { ...request, number: OPEN.numbers[0], args }
    : request;
}

function carryOut(
  listener: number,
  request: Request,
  configuration: Configuration,
  pins: Pins,
): void {
  const call = WATCHED.get(request.number);
  if (call === undefined) {
    throw failure("ENOSYS");
  }
  const own = ownCall(call, request, pins);
  check(configuration, own.targets);
  takeOverUmask(request.pid);
  if (!isWaiting(listener, request)) {
    return;
  }
  if (call.openFlags === undefined) {
    perform(own.number, own.args);
    answer(listener, request, 0);
    return;
  }
  const flags = asInteger(request.args[call.openFlags]);
  const fd = open(own, call.openFlags, flags);
  if (fd === undefined) {
    setTimeout(serve, RETRY_MS, listener, request, configuration);
    return;
  }
  try {
    answerWithFile(listener, request, fd, flags & O_CLOEXEC);
  } finally {
    closeSync(fd);
  }
}

export function serve(listener: number, request: Request, configuration: Configuration): void {
  const pins = new Pins(request.pid);
  try {
    carryOut(listener, creatAsOpen(request), configuration, pins);
  } catch (error) {
    answer(listener, request, (error as NodeJS.ErrnoException).errno ?? -system.errno.EIO);
  } finally {
    pins.release();
  }
}
