// Installed wheels wait in the cache between a review and its approval.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import type { PinnedDependency } from "../../../../shared/review.ts";
import { ifJson } from "../../base/config/if-json.ts";
import { canonicalHash, sha256 } from "../../base/snapshot/hash.ts";
import { readCache, writeCache } from "../cache.ts";

export interface KeptFile {
  path: string;
  executable: boolean;
  sha256: string;
}

function siteKey(wheels: PinnedDependency[], python: string): string {
  const pins = wheels.map(({ name, version, integrity }) => [name, version, integrity]);
  return `python/sites/${canonicalHash({ pins, python })}`;
}

function ifKept(file: KeptFile): Buffer | undefined {
  const bytes = readCache(`python/files/${file.sha256}`);
  return bytes && sha256(bytes) === file.sha256 ? bytes : undefined;
}

export function keepSite(
  wheels: PinnedDependency[],
  python: string,
  folder: string,
  files: Omit<KeptFile, "sha256">[],
): KeptFile[] {
  const kept = files.map(({ path, executable }) => {
    const bytes = readFileSync(join(folder, path));
    const hash = sha256(bytes);
    writeCache(`python/files/${hash}`, bytes);
    return { path, executable, sha256: hash };
  });
  writeCache(siteKey(wheels, python), JSON.stringify(kept));
  return kept;
}

/** Undefined unless every file is there and still has its hash. */
export function keptSite(wheels: PinnedDependency[], python: string): KeptFile[] | undefined {
  const files = ifJson(readCache(siteKey(wheels, python))?.toString());
  return Array.isArray(files) && files.every(ifKept) ? files : undefined;
}

export function keptBytes(file: KeptFile): Buffer {
  const bytes = ifKept(file);
  if (bytes === undefined) {
    const hint = "Check that the disk has room, and approve the server again.";
    throw new Refusal("not-found", `The cache did not keep ${file.path}.`, hint);
  }
  return bytes;
}
