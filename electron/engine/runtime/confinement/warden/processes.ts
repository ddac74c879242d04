/** Starts and ends the jobs of a kept warden. Node's own way would copy the warden for each. */
import { readdirSync, readFileSync } from "node:fs";
import { getSystemErrorName } from "node:util";
import koffi from "koffi";
import type { Job } from "./messages.ts";

const libc = koffi.load(null);
const memoryFile = libc.func("int memfd_create(const char *, unsigned int)");
const pipe = libc.func("int pipe2(void *, int)");
const newActions = libc.func("int posix_spawn_file_actions_init(void *)");
const addCopy = libc.func("int posix_spawn_file_actions_adddup2(void *, int, int)");
const dropActions = libc.func("int posix_spawn_file_actions_destroy(void *)");
const spawn = libc.func(
  "int posix_spawn(void *, const char *, void *, void *, const char **, const char **)",
);

const SHELL = "/bin/sh";
const CLOSE_ON_EXEC = 1;
const O_CLOEXEC = 0o2000000;
const [DEFAULT_SIGNALS, SIGNAL_MASK, NEW_SESSION] = [0x04, 0x08, 0x80];
/** More than any C library needs for one of its structures. */
const ROOM = 512;

/** The warden takes over the mask of whoever it makes a call for, and a job must not inherit that. */
const UMASK = process.umask(0o077);
process.umask(UMASK);

const attributes = Buffer.alloc(ROOM);
libc.func("int posix_spawnattr_init(void *)")(attributes);
libc.func("int posix_spawnattr_setsigdefault(void *, void *)")(attributes, Buffer.alloc(ROOM, 255));
libc.func("int posix_spawnattr_setflags(void *, short)")(
  attributes,
  DEFAULT_SIGNALS | SIGNAL_MASK | NEW_SESSION,
);

/** A file that is on no disk. Unlike a pipe, it is whole when a job ends and leaves a helper. */
export function newSpool(): number {
  return memoryFile("hook", CLOSE_ON_EXEC);
}

export function newPipe(): [readEnd: number, writeEnd: number] {
  const ends = Buffer.alloc(8);
  if (pipe(ends, O_CLOEXEC) !== 0) {
    throw new Error("No pipe could be made.");
  }
  return [ends.readInt32LE(0), ends.readInt32LE(4)];
}

/** Gives the id of the process, which leads a session of its own. */
export function startJob({ command, args, cwd, env }: Job, stdio: number[]): number {
  // The shell looks for a program on the job's PATH, and says so if there is none.
  const words = command === SHELL ? args : ["-c", 'exec "$0" "$@"', command, ...args];
  const variables = Object.entries(env).map((pair) => pair.join("="));
  const [actions, pid] = [Buffer.alloc(ROOM), Buffer.alloc(4)];
  process.chdir(cwd);
  process.umask(UMASK);
  newActions(actions);
  for (const [target, fd] of stdio.entries()) {
    addCopy(actions, fd, target);
  }
  const errno = spawn(
    pid,
    SHELL,
    actions,
    attributes,
    [SHELL, ...words, null],
    [...variables, null],
  );
  dropActions(actions);
  process.chdir("/");
  if (errno !== 0) {
    throw new Error(`It did not start: ${getSystemErrorName(-errno)}.`);
  }
  return pid.readInt32LE();
}

function kinOf(pid: number): [parent: number, session: number] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    const [, parent, , session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return [Number(parent), Number(session)];
  } catch {
    return [0, 0];
  }
}

/** Kills a job's session, and whatever has left that and is still below it. */
export function endJob(leader: number): void {
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  const all = pids.map((pid) => ({ pid, kin: kinOf(pid) }));
  const doomed = new Set([leader]);
  for (const each of doomed) {
    for (const { pid } of all.filter(({ kin }) => kin.includes(each))) {
      doomed.add(pid);
    }
  }
  for (const target of [-leader, ...doomed]) {
    try {
      process.kill(target, "SIGKILL");
    } catch {
      // It ended meanwhile.
    }
  }
}
