import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import type { PackageTree } from "../../../shared/packages.ts";
import { rename } from "../base/files/retry.ts";
import { removeTree, stagingPath } from "../base/files/staging.ts";
import { atPath, ifReachable } from "../base/files/system-error.ts";
import { sha256 } from "../base/snapshot/hash.ts";
import { hashFile } from "../base/snapshot/hash-file.ts";
import { isLitter } from "../base/snapshot/litter.ts";
import { digestOf, type UnhashedFile } from "../base/snapshot/snapshot.ts";
import type { SealedPackages } from "./ledger-schema.ts";

const LIST_FILE = "packages.json";

type Hashes = { path: string; sha256: string }[];

export function treePath(home: string, { digest }: Pick<SealedPackages, "digest">): string {
  return join(home, "store", digest);
}

/** False on meeting what is neither a file nor a folder. */
function hashInto(hashes: Hashes, folder: string, prefix: string): boolean {
  return readdirSync(folder, { withFileTypes: true }).every((entry) => {
    const place = folder + sep + entry.name;
    const path = prefix + entry.name.normalize("NFC");
    if (isLitter(entry.name)) {
      // None is sealed, and code could load a file by any name.
      removeTree(place);
      return true;
    }
    if (entry.isFile()) {
      hashes.push({ path, sha256: hashFile(place) });
      return true;
    }
    return entry.isDirectory() && hashInto(hashes, place, `${path}/`);
  });
}

/** Hashes every byte again. */
export function isTreeIntact(home: string, seal: Pick<SealedPackages, "digest">): boolean {
  const hashes: Hashes = [];
  const isPlain = ifReachable(() => hashInto(hashes, treePath(home, seal), ""));
  return isPlain === true && digestOf(hashes) === seal.digest;
}

/** Undefined when it is gone or is not what was approved. */
export function readPackageList(home: string, { list }: SealedPackages): PackageTree | undefined {
  const bytes = ifReachable(() => readFileSync(join(home, "store", list, LIST_FILE)));
  return bytes && digestOf([{ path: LIST_FILE, sha256: sha256(bytes) }]) === list
    ? JSON.parse(bytes.toString())
    : undefined;
}

/** Stores read-only files under their digest, and replaces a damaged copy. */
export async function sealTree(
  home: string,
  files: AsyncIterable<UnhashedFile> | UnhashedFile[],
): Promise<string> {
  const staged = stagingPath(home);
  const hashes: Hashes = [];
  try {
    for await (const { path, bytes, executable } of files) {
      const place = join(staged, path);
      const mode = executable ? 0o555 : 0o444;
      mkdirSync(dirname(place), { recursive: true });
      atPath(place, () => writeFileSync(place, bytes, { mode, flag: "wx" }));
      hashes.push({ path, sha256: sha256(bytes) });
    }
    const digest = digestOf(hashes);
    if (!isTreeIntact(home, { digest })) {
      const path = treePath(home, { digest });
      mkdirSync(dirname(path), { recursive: true });
      removeTree(path);
      rename(staged, path);
    }
    return digest;
  } finally {
    removeTree(staged);
  }
}

/** It is kept out of the ledger, which every hook and call reads. */
export function sealPackageList(home: string, tree: PackageTree): Promise<string> {
  const bytes = Buffer.from(JSON.stringify(tree));
  return sealTree(home, [{ path: LIST_FILE, bytes, executable: false }]);
}
