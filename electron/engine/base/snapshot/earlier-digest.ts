import { posix } from "node:path";
import { selections } from "./selections.ts";
import { digestOf, type Snapshot, type SnapshotFile, snapshotOfHashed } from "./snapshot.ts";

// Format version 1 hashed litter like any other file. Such a digest, in an approval, a lockfile or
// a signed review, still names the other files, and the litter of that time proves which they are.

function kindOf({ path }: SnapshotFile): string {
  const name = posix.basename(path);
  return name.startsWith("._") ? "._" : name;
}

/** The litter with which the files have this digest. More may have appeared since. */
function coveredBy(digest: string, { files, litter = [] }: Snapshot): SnapshotFile[] | undefined {
  for (const some of selections(litter, kindOf)) {
    if (digestOf([...files.values(), ...some]) === digest) {
      return some;
    }
  }
  return undefined;
}

/** The same files under a recorded digest, if it names them. */
export function underDigest(snapshot: Snapshot, digest: string): Snapshot | undefined {
  if (snapshot.digest === digest) {
    return snapshot;
  }
  const litter = snapshot.litter && coveredBy(digest, snapshot);
  return litter && { ...snapshot, digest, litter };
}

/** Under the digest that the files have by themselves, on any computer. */
export function withoutLitter(snapshot: Snapshot): Snapshot {
  const { litter, files, leftOut } = snapshot;
  return litter === undefined ? snapshot : { files, leftOut, digest: digestOf(files.values()) };
}

/** With what a stored copy has to hold, for its digest to be recognised again. */
export function withCoveredLitter(snapshot: Snapshot): Snapshot {
  const covered = snapshot.litter && coveredBy(snapshot.digest, snapshot);
  return covered ? snapshotOfHashed([...snapshot.files.values(), ...covered], []) : snapshot;
}
