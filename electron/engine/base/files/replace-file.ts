import fs from "node:fs";
import { dirname } from "node:path";
import { flushFolder } from "./flush.ts";
import { removeFile, retryWhileHeld } from "./retry.ts";
import { stagingPath } from "./staging.ts";
import { atPath, ifPresent } from "./system-error.ts";

/**
 * Flushes a staged file and renames it, so that readers see the old content or the new. A link is
 * written through, and without `mode` the file keeps the one that it has. `beforeAttempt` may
 * throw to keep the old content.
 *
 * The usual library is not used, because it takes a short write for a whole one: on a full disk
 * it puts a truncated file in the place of a good one.
 */
export function replaceFile(
  path: string,
  content: string | Uint8Array,
  mode?: number,
  beforeAttempt?: () => void,
): void {
  const target = ifPresent(() => fs.realpathSync(path)) ?? path;
  const before = fs.statSync(target, { throwIfNoEntry: false });
  const wanted = mode ?? before?.mode;
  const staged = stagingPath(dirname(target));
  try {
    atPath(path, () =>
      fs.writeFileSync(staged, content, { mode: wanted, flag: "wx", flush: true }),
    );
    // Under sudo, the file would otherwise pass to root.
    if (before !== undefined && process.getuid?.() === 0) {
      fs.chownSync(staged, before.uid, before.gid);
    }
    if (wanted !== undefined) {
      // The umask has had its say on the new file.
      fs.chmodSync(staged, wanted);
    }
    retryWhileHeld(() => {
      beforeAttempt?.();
      fs.renameSync(staged, target);
    });
    flushFolder(dirname(target));
  } catch (error) {
    removeFile(staged);
    throw error;
  }
}
