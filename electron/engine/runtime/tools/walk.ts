import type { Dirent } from "node:fs";
import { opendir } from "node:fs/promises";
import { basename, join } from "node:path";
import picomatch from "picomatch";
import { Refusal } from "../../../../shared/failure.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { shownPath, type Target } from "./confine.ts";
import type { Matcher, Pattern } from "./matcher.ts";
import { existing } from "./text-file.ts";

export const MAX_ENTRIES = 100_000;
const WALK_SECONDS = 20;

export interface Glob extends Pattern {
  nameOnly: boolean;
}

export function compileGlob(field: string, glob: string): Glob {
  if (/^(\.\.)?\//.test(glob)) {
    throw new Refusal(
      "invalid-input",
      `"${field}" must stay below the folder that is searched.`,
      'Give the folder as "path", and the glob from there.',
    );
  }
  const expression = picomatch.makeRe(glob, { dot: true, windows: false });
  return { field, expression, nameOnly: !glob.includes("/") };
}

/** What the tools may see of a folder, by name. `count` is of all that was read, up to `limit`. */
export async function listFolder(
  folder: string,
  target: Target,
  limit: number,
): Promise<{ entries: Dirent[]; count: number }> {
  const entries: Dirent[] = [];
  let count = 0;
  for await (const entry of await opendir(folder, { bufferSize: 256 })) {
    if (target.fence(join(folder, entry.name)) === undefined) {
      entries.push(entry);
    }
    if (++count >= limit) {
      break;
    }
  }
  return { entries: entries.sort((one, other) => (one.name < other.name ? -1 : 1)), count };
}

/** Regular files, a folder at a time. Links are never followed. */
async function* filesByFolder(target: Target, notes: Set<string>): AsyncGenerator<string[]> {
  if (!existing(target.path).isDirectory()) {
    yield [target.path];
    return;
  }
  const folders = [target.path];
  let remaining = MAX_ENTRIES;
  for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
    const listing = await listFolder(folder, target, remaining).catch(expectedFailure);
    if ("code" in listing) {
      notes.add("Some folders could not be opened.");
      continue;
    }
    const files: string[] = [];
    for (const entry of listing.entries.toReversed()) {
      if (entry.isFile()) {
        files.push(join(folder, entry.name));
      } else if (entry.isDirectory() && entry.name !== "node_modules") {
        folders.push(join(folder, entry.name));
      }
    }
    yield files.reverse();
    remaining -= listing.count;
    if (remaining === 0) {
      notes.add(`Stopped after ${MAX_ENTRIES} entries. Narrow "path".`);
      return;
    }
  }
}

async function matching(
  files: string[],
  base: string,
  glob: Glob,
  match: Matcher,
): Promise<string[]> {
  const names = files.map((file) =>
    glob.nameOnly || file === base ? basename(file) : shownPath(base, file),
  );
  const matched = new Set((await match(glob, names, names.length)).map(({ index }) => index));
  return files.filter((_, index) => matched.has(index));
}

/** The files that match and may be read. Whatever leaves the walk incomplete goes in `notes`. */
export async function* walk(
  target: Target,
  glob: Glob | undefined,
  match: Matcher,
  notes: Set<string>,
): AsyncGenerator<string> {
  const deadline = performance.now() + WALK_SECONDS * 1000;

  function outOfTime(): boolean {
    target.signal?.throwIfAborted();
    const late = performance.now() > deadline;
    if (late) {
      notes.add(`Stopped after ${WALK_SECONDS} seconds. Narrow "path".`);
    }
    return late;
  }

  for await (const files of filesByFolder(target, notes)) {
    if (outOfTime()) {
      return;
    }
    for (const file of glob ? await matching(files, target.path, glob, match) : files) {
      if (outOfTime()) {
        return;
      }
      if (target.mayRead(file)) {
        yield file;
      } else {
        notes.add("Some files were left out by permission rules.");
      }
    }
  }
}
