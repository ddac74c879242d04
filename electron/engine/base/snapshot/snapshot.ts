import type { LeftOut } from "../../../../shared/review.ts";
import { canonicalHash, sha256 } from "./hash.ts";

export interface SnapshotFile {
  /** Relative, `/`-separated and in NFC. */
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly sha256: string;
  readonly executable: boolean;
  /** Where its source has it, if a symbolic link led there. Outside the digest. */
  readonly linkedTo?: string;
  /** Set by `takeForComparing`. Each use of `bytes` then reads the whole file, so prefer `blocksOf`. */
  readonly onDisk?: { size: number; copy(start: number, target: Uint8Array): void };
}

/** An extension's files, read once. What is shown, hashed and copied all comes from here. */
export interface Snapshot {
  /** By path, sorted. */
  readonly files: ReadonlyMap<string, SnapshotFile>;
  readonly leftOut: readonly LeftOut[];
  /** Of `files`, unless `underDigest` gave it an earlier one that covers some of `litter` too. */
  readonly digest: string;
  /** Read only to recognise such a digest. It is never shown or delivered. */
  readonly litter?: readonly SnapshotFile[];
}

export type UnhashedFile = Omit<SnapshotFile, "sha256">;

export function hashed(file: UnhashedFile): SnapshotFile {
  return { ...file, sha256: sha256(file.bytes) };
}

export function digestOf(files: Iterable<Pick<SnapshotFile, "path" | "sha256">>): string {
  return canonicalHash(Object.fromEntries([...files].map((file) => [file.path, file.sha256])));
}

export function snapshotOfHashed(unsorted: SnapshotFile[], leftOut: readonly LeftOut[]): Snapshot {
  const files = unsorted.toSorted(byPath);
  return {
    files: new Map(files.map((file) => [file.path, file])),
    leftOut: leftOut.toSorted(byPath),
    digest: digestOf(files),
  };
}

export function createSnapshot(unhashed: UnhashedFile[], leftOut: LeftOut[] = []): Snapshot {
  return snapshotOfHashed(unhashed.map(hashed), leftOut);
}

/** By code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return compareText(a.path, b.path);
}
