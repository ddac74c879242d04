/** Finds what another process means by a path, and holds on to it so that it cannot be swapped. */
import {
  closeSync,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  type Stats,
} from "node:fs";
import { join } from "node:path";
import { failure, isTwiceNested } from "./kernel.ts";

export interface Pinned {
  /** Where it is. Undefined for what no folder holds, such as a pipe. */
  real: string | undefined;
  /** A path that leads there, whatever is renamed meanwhile. */
  held: string;
  /** Whether `held` ends in a link of the kernel's own, which has to be followed. */
  isOpenFile: boolean;
  /** Undefined if nothing is there yet. */
  stats: Stats | undefined;
}

const O_PATH = 0o10000000;
const MAX_LINKS = 40;
/** The device number of /dev/tty, and the major number of those in /dev/pts. */
const [OWN_TERMINAL, PSEUDO_TERMINALS] = [0x500, 136];
const ID_MAP = /^[ug]id_map$/;
/** These mean something else to each process. */
const OWN = /^\/+(?:proc\/+(?:thread-)?self|dev(?=\/+fd\/))(?=\/)/;

/** Paths have one character for each byte here. */
export function bytesOf(path: string): Buffer {
  return Buffer.from(path, "latin1");
}

function statsOf(path: string): Stats | undefined {
  return lstatSync(bytesOf(path), { throwIfNoEntry: false });
}

/** The paths of one call. */
export class Pins {
  readonly #process: string;
  readonly #open: number[] = [];

  constructor(pid: number) {
    this.#process = `/proc/${pid}`;
  }

  /** `from` is the caller's descriptor of a folder, or negative for its working folder. */
  pin(path: string, from: number, follows: boolean): Pinned {
    if (path === "") {
      throw failure("ENOENT");
    }
    let next = this.#inFull(path, `${this.#process}/${from < 0 ? "cwd" : `fd/${from}`}`);
    for (let left = MAX_LINKS; left > 0; left--) {
      const cut = next.replace(/(?<!\/)\/+$/, "").lastIndexOf("/") + 1;
      const name = next.slice(cut);
      const folder = this.#hold(`${next.slice(0, cut)}.`);
      const held = `${folder.held}/${name}`;
      const stats = statsOf(held);
      const isOfProcess = folder.real?.startsWith("/proc/");
      // The warden may open its own memory, so it opens nobody's.
      if (isOfProcess && name === "mem") {
        throw failure("EACCES");
      }
      // Chromium's sandbox writes these, and the kernel takes them only from the namespace above.
      // It needs the write to succeed, but not the ids, and without them it has fewer rights.
      if (isOfProcess && ID_MAP.test(name) && isTwiceNested(folder.held)) {
        return this.#hold("/dev/null");
      }
      const terminal = follows && stats?.rdev === OWN_TERMINAL && this.#terminal();
      if (terminal) {
        return this.#hold(terminal);
      }
      if (!follows || !stats?.isSymbolicLink()) {
        const real = folder.real && join(folder.real, name, ".");
        return { real, held, isOpenFile: false, stats };
      }
      if (isOfProcess) {
        const file = this.#hold(held);
        if (file.real?.startsWith("/proc/")) {
          throw failure("EACCES");
        }
        return file;
      }
      next = this.#inFull(readlinkSync(bytesOf(held), "latin1"), folder.held);
    }
    throw failure("ELOOP");
  }

  release(): void {
    for (const fd of this.#open) {
      closeSync(fd);
    }
  }

  /** The pseudo-terminal that the caller runs in, which is not the warden's. */
  #terminal(): string | undefined {
    const status = readFileSync(`${this.#process}/stat`, "latin1");
    const device = Number(status.slice(status.lastIndexOf(")")).split(" ")[5]);
    const index = (device & 0xff) | ((device >>> 20) << 8);
    return ((device >> 8) & 0xfff) === PSEUDO_TERMINALS ? `/dev/pts/${index}` : undefined;
  }

  #inFull(path: string, folder: string): string {
    if (OWN.test(path)) {
      return path.replace(OWN, this.#process);
    }
    return path.startsWith("/") ? `${this.#process}/root${path}` : `${folder}/${path}`;
  }

  #hold(path: string): Pinned {
    const fd = openSync(bytesOf(path), O_PATH);
    this.#open.push(fd);
    const held = `/proc/self/fd/${fd}`;
    const stats = fstatSync(fd);
    const real = readlinkSync(held, "latin1");
    if (!real.startsWith("/") || (stats.isFile() && stats.nlink === 0)) {
      return { real: undefined, held, isOpenFile: true, stats };
    }
    // With mounts of its own, the code could give a protected folder a harmless name.
    const seen = statsOf(real);
    if (seen?.ino !== stats.ino || seen.dev !== stats.dev) {
      throw failure(stats.nlink === 0 ? "ENOENT" : "EACCES");
    }
    return { real, held, isOpenFile: true, stats };
  }
}
