import { createHash } from "node:crypto";
import { closeSync, type Dirent, openSync, readdirSync, readlinkSync, readSync } from "node:fs";
import { errnoOf, ifReachable } from "../../base/files/system-error.ts";

const BUFFER_BYTES = 256 * 1024;

/**
 * One hash over many small files, which share a buffer because a call costs more than its bytes.
 * The result is only ever compared with itself, so it needs none of a snapshot's rules.
 */
export class FolderHash {
  readonly #bytes = createHash("sha256");
  readonly #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  readonly #facts: unknown[] = [];
  #filled = 0;

  note(...facts: unknown[]): void {
    this.#facts.push(...facts);
  }

  addFile(path: string): void {
    try {
      const descriptor = openSync(path, "r");
      try {
        this.#facts.push(path, this.#read(descriptor));
      } finally {
        closeSync(descriptor);
      }
    } catch (error) {
      this.#facts.push(path, errnoOf(error));
    }
  }

  /** `takes` gets each path below `root`, and says whether to hash or enter it. */
  addFolder(root: string, takes: (path: string, entry: Dirent) => boolean): void {
    const queue = [""];
    for (const folder of queue) {
      const entries = ifReachable(() => readdirSync(`${root}/${folder}`, { withFileTypes: true }));
      for (const entry of entries ?? []) {
        const path = folder + entry.name;
        if (!takes(path, entry)) {
          continue;
        }
        if (entry.isFile()) {
          this.addFile(`${root}/${path}`);
        } else if (entry.isDirectory()) {
          queue.push(`${path}/`);
        } else {
          this.note(
            root,
            path,
            ifReachable(() => readlinkSync(`${root}/${path}`)),
          );
        }
      }
    }
  }

  digest(): string {
    this.#flush();
    return this.#bytes.update(JSON.stringify(this.#facts)).digest("hex");
  }

  #read(descriptor: number): number {
    for (let size = 0; ; ) {
      if (this.#filled === BUFFER_BYTES) {
        this.#flush();
      }
      const room = BUFFER_BYTES - this.#filled;
      const got = readSync(descriptor, this.#buffer, this.#filled, room, null);
      this.#filled += got;
      size += got;
      // A regular file gives less than was asked only at its end.
      if (got < room) {
        return size;
      }
    }
  }

  #flush(): void {
    this.#bytes.update(this.#buffer.subarray(0, this.#filled));
    this.#filled = 0;
  }
}
