import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stagingPath } from "../../files/staging.ts";
import { errnoOf } from "../../files/system-error.ts";
import { plugsealHome } from "../../workspace/home.ts";

/** `trees` are listed with all that is below them, and `folders` one level deep. */
export type Shelf = "blobs" | "trees" | "folders";

function pathOf(shelf: Shelf, id: string): string {
  return join(plugsealHome(), "cache", "github", shelf, id);
}

/** The cache only saves downloads, so a disk that fails it fails nothing else. */
function bestEffort<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch (error) {
    if (errnoOf(error) === undefined) {
      throw error;
    }
    return undefined;
  }
}

/** The caller checks what it gets against the id. */
export function readCached(shelf: Shelf, id: string): Buffer | undefined {
  return bestEffort(() => readFileSync(pathOf(shelf, id)));
}

/** Needs no lock or flush: writers of one id agree, and a torn file fails its check. */
export function writeCached(shelf: Shelf, id: string, content: Uint8Array | string): void {
  const path = pathOf(shelf, id);
  const staged = stagingPath(dirname(path));
  bestEffort(() => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(staged, content, { mode: 0o600, flag: "wx" });
      renameSync(staged, path);
    } finally {
      rmSync(staged, { force: true });
    }
  });
}

export function forgetListings(): void {
  for (const shelf of ["trees", "folders"] as const) {
    bestEffort(() => rmSync(pathOf(shelf, ""), { recursive: true, force: true }));
  }
}
