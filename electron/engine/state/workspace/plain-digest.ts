import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { sep } from "node:path";
import { READ_FLAGS } from "../../base/files/read-flags.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { packagedPath } from "../../base/snapshot/git-settings.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import { KIB } from "../../base/snapshot/profile.ts";
import { digestOf } from "../../base/snapshot/snapshot.ts";
import { ORIGIN_FILE } from "../../base/snapshot/take.ts";

const MOST_ENTRIES = 512;
const BUFFER = Buffer.allocUnsafeSlow(256 * KIB);

interface Walk {
  entries: number;
  hashes: { path: string; sha256: string }[];
}

/** Undefined for a file that fills the buffer. */
function hashOfSmall(path: string): string | undefined {
  const descriptor = openSync(path, READ_FLAGS);
  try {
    // A regular file gives less than was asked only at its end.
    const size = readSync(descriptor, BUFFER, 0, BUFFER.length, 0);
    return size < BUFFER.length ? sha256(BUFFER.subarray(0, size)) : undefined;
  } finally {
    closeSync(descriptor);
  }
}

function hashInto(walk: Walk, folder: string, prefix: string): boolean {
  const entries = readdirSync(folder, { withFileTypes: true });
  walk.entries += entries.length;
  if (entries.length === 0 || walk.entries > MOST_ENTRIES) {
    return false;
  }
  for (const entry of entries) {
    const path = prefix + entry.name;
    const place = folder + sep + entry.name;
    if (path === ORIGIN_FILE) {
      continue;
    }
    const hash = entry.isFile() ? hashOfSmall(place) : undefined;
    if (hash !== undefined && packagedPath(path) === path) {
      walk.hashes.push({ path, sha256: hash });
    } else if (!entry.isDirectory() || !hashInto(walk, place, `${path}/`)) {
      return false;
    }
  }
  return true;
}

/**
 * The digest of a small folder of plain files, in a third of a snapshot's time. It applies none of
 * a snapshot's rules, so it can only confirm a digest that is already known.
 */
export function plainDigest(folder: string): string | undefined {
  const walk: Walk = { entries: 0, hashes: [] };
  return ifReachable(() => hashInto(walk, folder, "")) ? digestOf(walk.hashes) : undefined;
}
