import { cpSync, lstatSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { flush, flushFolder } from "./flush.ts";
import { rename } from "./retry.ts";
import { removeTree, stagingPath } from "./staging.ts";
import { errnoOf } from "./system-error.ts";

function flushTree(path: string): void {
  const stats = lstatSync(path);
  if (stats.isDirectory()) {
    for (const name of readdirSync(path)) {
      flushTree(join(path, name));
    }
    flushFolder(path);
  } else if (stats.isFile()) {
    // Windows flushes only what is open for writing.
    flush(path, (stats.mode & 0o200) === 0 ? "r" : "r+");
  }
}

/** Pipes and sockets cannot be copied, and nothing is lost with them. */
function holdsData(path: string): boolean {
  const stats = lstatSync(path);
  return !stats.isFIFO() && !stats.isSocket();
}

/** Links are copied as links. The copy is flushed. */
export function copyTree(from: string, to: string): void {
  const options = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };
  cpSync(from, to, { ...options, filter: holdsData });
  flushTree(to);
}

/** Each end sees a rename. Between disks, the original goes only once its copy is flushed. */
export async function moveTree(from: string, to: string): Promise<void> {
  try {
    rename(from, to);
    return;
  } catch (error) {
    if (errnoOf(error) !== "EXDEV") {
      throw error;
    }
  }
  const copy = stagingPath(dirname(to));
  const original = stagingPath(dirname(from));
  try {
    copyTree(from, copy);
    rename(copy, to);
    flushFolder(dirname(to));
    try {
      rename(from, original);
    } catch (error) {
      removeTree(to);
      throw error;
    }
  } finally {
    removeTree(copy);
    removeTree(original);
  }
}
