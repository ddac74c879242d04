import { createHash } from "node:crypto";
import { BLOCK_BYTES, bytesIn } from "./blocks.ts";
import { packagedPath } from "./git-settings.ts";
import { sha256 } from "./hash.ts";
import { MIB, type Profile } from "./profile.ts";
import { type Snapshot, type SnapshotFile, snapshotOfHashed } from "./snapshot.ts";
import { checkListing, takeListed } from "./take.ts";
import { changedWhileRead, type SourceTree, type TreeEntry } from "./tree.ts";

const WORTH_LEAVING = 16 * MIB;

/** One for all files. `checked` is the hash of what it holds, since readers come back to a block. */
let room: Uint8Array | undefined;
let checked: string | undefined;

function leftOnDisk(readInto: NonNullable<SourceTree["readInto"]>, entry: TreeEntry): SnapshotFile {
  const { path, size, executable } = entry;

  function blockAt(start: number, known?: string): Uint8Array {
    room ??= new Uint8Array(BLOCK_BYTES);
    const block = room.subarray(0, size - start);
    if (known === undefined || known !== checked) {
      checked = undefined;
      readInto(entry, start, block);
      checked = sha256(block);
    }
    if (known !== undefined && known !== checked) {
      throw changedWhileRead(path);
    }
    return block;
  }

  const whole = createHash("sha256");
  const hashes: (string | undefined)[] = [];
  // An empty file is read too, in case it has grown.
  for (let at = 0; at < size || at === 0; at += BLOCK_BYTES) {
    whole.update(blockAt(at));
    hashes.push(checked);
  }

  function copy(start: number, target: Uint8Array): void {
    const end = start + target.length;
    for (let at = start - (start % BLOCK_BYTES); at < end; at += BLOCK_BYTES) {
      const from = Math.max(at, start);
      const block = blockAt(at, hashes[at / BLOCK_BYTES] ?? "");
      target.set(block.subarray(from - at, end - at), from - start);
    }
  }

  const file = {
    path: packagedPath(path.normalize("NFC")),
    sha256: whole.digest("hex"),
    executable,
    get bytes(): Uint8Array {
      return bytesIn(this, 0, size);
    },
  };
  // A spread then copies the bytes, and cannot pair other bytes with these blocks.
  return Object.defineProperty(file, "onDisk", { value: { size, copy } });
}

/**
 * For a version that another is only compared with, so that two large packages are not held at once.
 * Every byte is hashed now. What is read again later is hashed again, and refused if it differs.
 */
export async function takeForComparing(tree: SourceTree, profile: Profile): Promise<Snapshot> {
  const listing = checkListing(tree, profile);
  const { readInto } = tree;
  if (readInto === undefined || listing.bytes < WORTH_LEAVING) {
    return takeListed(tree, listing);
  }
  const files = listing.files.map((entry) => leftOnDisk(readInto, entry));
  return snapshotOfHashed(files, listing.leftOut);
}
