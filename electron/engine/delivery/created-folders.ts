import { existsSync, rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { ifReachable } from "../base/files/system-error.ts";

/** The folders that have to be made before these paths can be written. */
export function missingFolders(paths: string[]): string[] {
  const missing = new Set<string>();
  for (let folder of new Set(paths.map((path) => dirname(path)))) {
    for (; !existsSync(folder) && folder !== dirname(folder); folder = dirname(folder)) {
      missing.add(folder);
    }
  }
  return [...missing];
}

/** Removes those that are empty, innermost first, and returns the rest. */
export function pruneFolders(folders: string[]): string[] {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    ifReachable(() => rmdirSync(folder));
  }
  return folders.filter((folder) => existsSync(folder));
}
