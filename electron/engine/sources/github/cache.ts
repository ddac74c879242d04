import { clearCache, readCache, writeCache } from "../cache.ts";

/** `trees` are listed with all that is below them, and `folders` one level deep. */
export type Shelf = "blobs" | "trees" | "folders";

/** The caller checks what it gets against the id. */
export function readCached(shelf: Shelf, id: string): Buffer | undefined {
  return readCache(`github/${shelf}/${id}`);
}

export function writeCached(shelf: Shelf, id: string, content: Uint8Array | string): void {
  writeCache(`github/${shelf}/${id}`, content);
}

export function forgetListings(): void {
  clearCache("github/trees");
  clearCache("github/folders");
}
