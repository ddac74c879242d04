// The cache only saves downloads, so a disk that fails it fails nothing else.
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { removeFile, rename } from "../base/files/retry.ts";
import { stagingPath } from "../base/files/staging.ts";
import { ifReachable } from "../base/files/system-error.ts";
import { plugsealHome } from "../base/home.ts";

function pathOf(key: string): string {
  return join(plugsealHome(), "cache", key);
}

/** The caller checks what it gets against the hash that it asked by. */
export function readCache(key: string): Buffer | undefined {
  return ifReachable(() => readFileSync(pathOf(key)));
}

export function listCache(shelf: string): string[] {
  return ifReachable(() => readdirSync(pathOf(shelf))) ?? [];
}

/** Needs no lock or flush: writers of one key agree, and a torn file fails its check. */
export function writeCache(key: string, content: Uint8Array | string): void {
  const path = pathOf(key);
  const staged = stagingPath(dirname(path));
  ifReachable(() => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(staged, content, { mode: 0o600, flag: "wx" });
      rename(staged, path);
    } finally {
      removeFile(staged);
    }
  });
}

export function clearCache(shelf: string): void {
  ifReachable(() => rmSync(pathOf(shelf), { recursive: true, force: true }));
}

/** The paths of the files that were last written by then. It follows no link. */
export function cachedBy(time: number, folder: string = pathOf("")): string[] {
  return (ifReachable(() => readdirSync(folder)) ?? []).flatMap((name) => {
    const path = join(folder, name);
    const stats = ifReachable(() => lstatSync(path));
    if (stats?.isDirectory()) {
      return cachedBy(time, path);
    }
    return stats !== undefined && Math.floor(stats.mtimeMs) <= time ? [path] : [];
  });
}
