import type { LeftOut } from "../../../../shared/review.ts";
import { canonicalHash, sha256 } from "./hash.ts";

export interface SnapshotFile {
  /** Relative, `/`-separated and in NFC. */
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly sha256: string;
  readonly executable: boolean;
}

/** An extension's files, read once. What is shown, hashed and copied all comes from here. */
export interface Snapshot {
  /** By path, sorted. */
  readonly files: ReadonlyMap<string, SnapshotFile>;
  readonly leftOut: readonly LeftOut[];
  readonly digest: string;
}

export type UnhashedFile = Omit<SnapshotFile, "sha256">;

export function createSnapshot(unhashed: UnhashedFile[], leftOut: LeftOut[] = []): Snapshot {
  const files = unhashed.map((file) => ({ ...file, sha256: sha256(file.bytes) })).sort(byPath);
  const hashes = Object.fromEntries(files.map((file) => [file.path, file.sha256]));
  return {
    files: new Map(files.map((file) => [file.path, file])),
    leftOut: leftOut.toSorted(byPath),
    digest: canonicalHash(hashes),
  };
}

/** By code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return compareText(a.path, b.path);
}
