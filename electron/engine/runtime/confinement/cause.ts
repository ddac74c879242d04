import { lstatSync } from "node:fs";
import type { CodeAccess } from "../../../../shared/access.ts";
import { blank, type Word } from "../../../../shared/hint.ts";
import { ifReachable } from "../../base/files/system-error.ts";

export interface Cause {
  /** Completes "It is confined, and". */
  text: string;
  /** The options of `approve` that would remove it. */
  words: Word[];
}

const READ_ONLY = /EROFS|read-only file system/i;
const DENIED = /EACCES|EPERM|EBUSY|permission denied|operation not permitted/i;
const MISSING = /ENOENT|no such file|cannot find module/i;
const OFFLINE =
  /ENETUNREACH|EAI_AGAIN|ENOTFOUND|ECONNREFUSED|fetch failed|network is unreachable|name resolution/i;
const SESSION = /docker\.sock|podman\.sock|docker daemon|open display|X server|D-?Bus/i;
const PATH = /(?<=^|[\s'"`])\/[^\s'"`:,]+/g;
const LENGTH = 4000;

/** A file that is there, though the code was told that it is not. */
function missesHiddenFile(output: string): boolean {
  const lines = output.split("\n").filter((line) => MISSING.test(line));
  return lines.some((line) => line.match(PATH)?.some((path) => ifReachable(() => lstatSync(path))));
}

/**
 * Whether what confined code said points at its confinement. The path in the step is left blank,
 * so that the code cannot choose what the user is told to open.
 */
export function likelyCause(said: string, { network }: CodeAccess): Cause | undefined {
  const output = said.slice(-LENGTH);
  if (SESSION.test(output)) {
    return { text: "cannot reach Docker, the display or the keyring", words: ["--unconfined"] };
  }
  if (READ_ONLY.test(output) || DENIED.test(output)) {
    return {
      text: "seems to need a path that it may not change",
      words: ["--allow-write", blank("path")],
    };
  }
  if (missesHiddenFile(output)) {
    return {
      text: "seems to need a path that is hidden from it",
      words: ["--allow-read", blank("path")],
    };
  }
  return !network && OFFLINE.test(output)
    ? { text: "has no network", words: ["--network"] }
    : undefined;
}
