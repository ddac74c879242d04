/** The few things that the warden needs of Linux and Node does not offer. */
import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { constants } from "node:os";
import koffi from "koffi";
import { numberHere } from "./calls.ts";
import { SET_DUMPABLE, wardenFilter } from "./filter.ts";

export type Argument = bigint | number | Buffer;
type Exit = (status: number) => never;

/** A call that waits for its answer. */
export interface Request {
  id: bigint;
  /** The thread that made it. */
  pid: number;
  number: number;
  args: bigint[];
}

const SECCOMP = numberHere([317, 277]) ?? 0;
const READ_MEMORY = numberHere([310, 270]) ?? 0;
const [CLOSE_RANGE, ON_EXEC] = [436, 4];
const SET_FILTER = 1;
const [NEW_LISTENER, ONLY_KILL_INTERRUPTS] = [8, 32];
const [RECEIVE, ANSWER, IS_WAITING, ADD_FILE] = [0xc0502100, 0xc0182101, 0x40082102, 0x40182103];
const AND_ANSWER = 2;
const PARENT_NAMESPACE = 0xb702;
const NO_WAIT = 1;
const PATH_MAX = 4096;

const libc = koffi.load(null);
const syscall = libc.func("long syscall(long, long, long, long, long, long, long)");
const ioctl = libc.func("int ioctl(int, unsigned long, void *)");
const prctl = libc.func("int prctl(int, long, long, long, long)");
const waitpid = libc.func("int waitpid(int, void *, int)");
/** Node's own would wait for the thread that is waiting for a request. */
export const exit: Exit = libc.func("void _exit(int)") as unknown as Exit;

const pass = Buffer.alloc(8);
const random = openSync("/dev/urandom", "r");
readSync(random, pass);
closeSync(random);

export function failure(code: keyof typeof constants.errno): Error {
  return Object.assign(new Error(code), { errno: -constants.errno[code] });
}

function checked(result: number): number {
  if (result < 0) {
    const errno = koffi.errno();
    throw Object.assign(new Error(`Error ${errno} from the system.`), { errno: -errno });
  }
  return result;
}

function word(value: Argument): bigint {
  return BigInt.asIntN(64, Buffer.isBuffer(value) ? koffi.address(value) : BigInt(value));
}

function words(...values: Argument[]): Buffer {
  return Buffer.from(BigInt64Array.from(values, word).buffer);
}

/** The kernel gets only their addresses, which would not keep them from being collected. */
const inUse = new Set<Argument[]>();

function call(number: number, args: Argument[]): number {
  inUse.add(args);
  try {
    return checked(syscall(number, ...args.map(word)));
  } finally {
    inUse.delete(args);
  }
}

/** Makes a call of up to five arguments, which the filter lets through. */
export function perform(number: number, args: Argument[]): number {
  const five = Array.from({ length: 5 }, (_, index) => args[index] ?? 0);
  return call(number, [...five, pass.readBigInt64LE()]);
}

/** A file that the agent left open by mistake would lead out of the confinement. */
export function withholdOpenFiles(): void {
  perform(CLOSE_RANGE, [3, 0xffffffff, ON_EXEC]);
}

/** From now on, the watched calls of all that this thread starts arrive at the result. */
export function listen(): number {
  // Or the code could read the pass from this process.
  checked(prctl(SET_DUMPABLE, 0, 0, 0, 0));
  const filter = wardenFilter(pass);
  const install = (flags: number): number =>
    perform(SECCOMP, [SET_FILTER, flags, words(filter.length / 8, filter)]);
  try {
    return install(NEW_LISTENER | ONLY_KILL_INTERRUPTS);
  } catch {
    // Before Linux 5.19.
    return install(NEW_LISTENER);
  }
}

/** Undefined if the caller was interrupted meanwhile. */
export function nextRequest(listener: number): Promise<Request | undefined> {
  const data = Buffer.alloc(80);
  const read = (): Request => ({
    id: data.readBigInt64LE(0),
    pid: data.readUInt32LE(8),
    number: data.readInt32LE(16),
    args: [32, 40, 48, 56, 64].map((offset) => data.readBigInt64LE(offset)),
  });
  return new Promise((resolve) => {
    ioctl.async(listener, RECEIVE, data, (_: unknown, result: number) => {
      resolve(result === 0 ? read() : undefined);
    });
  });
}

/** Fewer than `length`, where the caller's memory ends before. */
export function bytesAt(pid: number, address: bigint, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  const [here, there] = [words(bytes, length), words(address, length)];
  return bytes.subarray(0, call(READ_MEMORY, [pid, here, 1, there, 1, 0]));
}

/** A path in the caller's memory, with one character for each byte, since it need not be UTF-8. */
export function pathAt(pid: number, address: bigint): string {
  const bytes = bytesAt(pid, address, PATH_MAX);
  const end = bytes.indexOf(0);
  if (end < 0) {
    throw failure("ENAMETOOLONG");
  }
  return bytes.toString("latin1", 0, end);
}

/** If it is not, what was read from its memory may belong to another call. */
export function isWaiting(listener: number, { id }: Request): boolean {
  return ioctl(listener, IS_WAITING, words(id)) === 0;
}

/** With 0, or a negative error number. */
export function answer(listener: number, { id }: Request, errno: number): void {
  ioctl(listener, ANSWER, words(id, 0, errno >>> 0));
}

/** Gives the caller a copy of an open file, as the result of its call. */
export function answerWithFile(listener: number, { id }: Request, fd: number, flags: number): void {
  const data = words(id, 0, 0);
  data.writeUInt32LE(AND_ANSWER, 8);
  data.writeUInt32LE(fd, 12);
  data.writeUInt32LE(flags, 20);
  checked(ioctl(listener, ADD_FILE, data));
}

/** Whether a process's user namespace is two or more below the warden's. */
export function isTwiceNested(processFolder: string): boolean {
  const its = openSync(`${processFolder}/ns/user`, "r");
  const parent = ioctl(its, PARENT_NAMESPACE, null);
  closeSync(its);
  if (parent < 0) {
    return false;
  }
  const { ino } = fstatSync(parent);
  closeSync(parent);
  return ino !== statSync("/proc/self/ns/user").ino;
}

/** Collects the processes that have ended, with their statuses, and tells whether any are left. */
export function reap(): { ended: Map<number, number>; isAlone: boolean } {
  const status = Buffer.alloc(4);
  const ended = new Map<number, number>();
  for (;;) {
    const pid = waitpid(-1, status, NO_WAIT);
    if (pid <= 0) {
      return { ended, isAlone: pid < 0 };
    }
    const signal = status.readUInt8(0) & 0x7f;
    ended.set(pid, signal === 0 ? status.readUInt8(1) : 128 + signal);
  }
}
