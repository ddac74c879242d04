/**
 * The named pipes through which wrappers reach their keeper. They lie in Plugseal's home, which
 * no confined code sees. `confined-wrapper.ts` has the other end, and says what goes through them.
 */
import { execFileSync } from "node:child_process";
import {
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
} from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { namesIn } from "../../../../base/files/names-in.ts";
import { removeTree, stagingPath } from "../../../../base/files/staging.ts";
import { ifReachable } from "../../../../base/files/system-error.ts";

/** One wrapper's call. */
export interface Caller {
  pid: number;
  /** Tells the wrapper to send the event, and waits for that. */
  event(): Promise<string>;
  say(text: string): void;
  /** Before `event`, this sends the wrapper to the launcher. */
  end(): void;
  /** Settles when the wrapper has its answer, or was killed. */
  gone: Promise<void>;
}

/** More calls than this at once go through the launcher. */
const SLOTS = 8;
const ALIVE = "alive";
const { O_NONBLOCK, O_RDONLY, O_RDWR, O_WRONLY } = constants;
const LEFTOVERS = Buffer.alloc(65536);

/** A pipe cannot be opened like this unless somebody reads it. */
function isKept(folder: string): boolean {
  const fd = ifReachable(() => openSync(join(folder, ALIVE), O_WRONLY | O_NONBLOCK));
  if (fd !== undefined) {
    closeSync(fd);
  }
  return fd !== undefined;
}

/** Deletes what killed keepers left, and tells whether this agent has one that lives. */
function hasKeeper(parent: string, agent: string): boolean {
  const names = namesIn(parent).filter((name) => !name.startsWith("."));
  for (const name of names.filter((each) => !isKept(join(parent, each)))) {
    removeTree(join(parent, name));
  }
  return names.some(
    (name) => name.startsWith(`${agent}.`) && existsSync(join(parent, name, "0.ask")),
  );
}

/** Serves one call, and then opens the slot again, so that nothing of one call reaches the next. */
function openSlot(slot: () => string, take: (caller: Caller) => void): void {
  const askFd = openSync(`${slot()}.ask`, O_RDONLY | O_NONBLOCK);
  const replyFd = openSync(`${slot()}.reply`, O_RDWR | O_NONBLOCK);
  ifReachable(() => readSync(replyFd, LEFTOVERS));
  const reply = new Socket({ fd: replyFd, readable: false }).on("error", () => {});
  const ask = new Socket({ fd: askFd, writable: false });
  const gone = new Promise<void>((resolve) =>
    ask.on("error", () => {}).on("close", () => resolve()),
  );
  let heard = "";
  let caller: Caller | undefined;
  let giveEvent: ((event: string) => void) | undefined;

  function callerOf(pid: number): Caller {
    const say = (text: string): void => void reply.write(text);
    return {
      pid,
      say,
      gone,
      end: () => void reply.write(giveEvent ? "" : "declined\n", () => reply.destroy()),
      event() {
        say("ready\n");
        return new Promise((resolve) => {
          giveEvent = resolve;
        });
      },
    };
  }

  ask.setEncoding("utf8").on("data", (chunk: string) => {
    heard += chunk;
    if (caller === undefined && chunk.endsWith("\n")) {
      caller = callerOf(Number(heard));
      heard = "";
      take(caller);
    } else if (chunk.endsWith("\0")) {
      giveEvent?.(heard.slice(0, -1));
    }
  });
  void gone.then(() => {
    reply.destroy();
    // The pipes are gone once its keeper has stepped down.
    ifReachable(() => {
      openSlot(slot, take);
      rmSync(`${slot()}.taken`, { force: true });
    });
  });
}

/** Calls that have begun go on, and the next one starts another keeper. */
export function closeSlots(folder: string): void {
  for (const name of namesIn(folder).filter((each) => each.endsWith(".ask"))) {
    rmSync(join(folder, name));
  }
}

/** Gives the keeper's folder, or undefined if the agent has a keeper already. */
export function openSlots(
  parent: string,
  agent: string,
  take: (caller: Caller) => void,
): string | undefined {
  let folder = stagingPath(parent);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const slots = Array.from({ length: SLOTS }, (_, index) => String(index));
  const pipes = [ALIVE, ...slots.flatMap((slot) => [`${slot}.ask`, `${slot}.reply`])];
  try {
    execFileSync("/bin/sh", ["-c", 'command -p mkfifo "$@"', "sh", ...pipes], { cwd: folder });
    if (hasKeeper(parent, agent)) {
      removeTree(folder);
      return undefined;
    }
  } catch (error) {
    removeTree(folder);
    throw error;
  }
  openSync(join(folder, ALIVE), O_RDONLY | O_NONBLOCK);
  for (const slot of slots) {
    openSlot(() => join(folder, slot), take);
  }
  const published = join(parent, `${agent}.${process.pid}`);
  renameSync(folder, published);
  folder = published;
  return folder;
}
