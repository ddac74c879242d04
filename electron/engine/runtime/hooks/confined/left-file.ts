import { closeSync, fstatSync, openSync, readFileSync } from "node:fs";
import { READ_FLAGS } from "../../../base/files/read-flags.ts";
import { errnoOf } from "../../../base/files/system-error.ts";

const MAX_BYTES = 1024 * 1024;

/** A file that a hook could have made, and so could be a link to a secret, or a pipe that blocks. */
export function readLeftFile(path: string): Buffer | undefined {
  let descriptor: number;
  try {
    descriptor = openSync(path, READ_FLAGS);
  } catch (error) {
    if (errnoOf(error) === undefined) {
      throw error;
    }
    return undefined;
  }
  try {
    const stats = fstatSync(descriptor);
    return stats.isFile() && stats.size <= MAX_BYTES ? readFileSync(descriptor) : undefined;
  } finally {
    closeSync(descriptor);
  }
}
