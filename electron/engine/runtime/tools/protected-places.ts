import { type Dirent, opendirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { realTarget } from "../../base/files/real-target.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import {
  ANYWHERE,
  AT_HOME,
  foldName,
  MOVED_BY,
  type NameIndex,
  OWN_STATE,
  type Protection,
  startingWith,
} from "./protected-names.ts";
import { ifText } from "./text-file.ts";

const MAX_ENTRIES = 50_000;
/** Deep enough for `.claude/skills/<name>/SKILL.md`. */
const INNER_DEPTH = 3;
/** Large, and no agent or git loads settings from them. */
const INNER_BULK = new Set([
  "node_modules",
  "objects",
  "projects",
  "sessions",
  "store",
  "cache",
  "trash",
  "worktrees",
]);

export interface Place extends Protection {
  /** The path by which it is known. */
  knownAs: string;
  real: string;
}

/** Nearest first, to a limit. A folder is opened only if the caller adds it to `folders`. */
function* entriesIn<Folder extends { path: string }>(
  folders: Folder[],
): Generator<[Dirent, Folder]> {
  let count = 0;
  for (const folder of folders) {
    const listing = ifReachable(() => opendirSync(folder.path));
    if (listing === undefined) {
      continue;
    }
    try {
      const next = (): Dirent | null | undefined => ifReachable(() => listing.readSync());
      for (let entry = next(); entry; entry = next()) {
        if (++count > MAX_ENTRIES) {
          return;
        }
        yield [entry, folder];
      }
    } finally {
      listing.closeSync();
    }
  }
}

function placeAt(path: string, { what, readable }: Protection, knownAs: string = path): Place {
  return { what, readable, knownAs, real: realTarget(path) ?? path };
}

export function userPlaces(caller: Pick<Workspace, "home">): Place[] {
  const named = [...ANYWHERE, ...AT_HOME].map((each) =>
    placeAt(join(homedir(), ...each.names), each),
  );
  const moved = Object.entries(MOVED_BY).flatMap(([variable, protection]) => {
    const path = process.env[variable];
    return path ? [placeAt(resolve(path), protection)] : [];
  });
  return [placeAt(caller.home, OWN_STATE), ...named, ...moved];
}

/** A `.git` file names the folder that git really uses. */
function gitFolder(file: Place): Place[] {
  const path = ifText(file.real)?.text.match(/^gitdir: (.+)/)?.[1];
  return path ? [placeAt(resolve(dirname(file.knownAs), path), file, file.knownAs)] : [];
}

function workspacePlaces(root: string, names: NameIndex): Place[] {
  const places: Place[] = [];
  const folders = [{ path: root }];
  for (const [entry, folder] of entriesIn(folders)) {
    const name = foldName(entry.name);
    const matches = names(name);
    for (const match of matches) {
      const place = placeAt(join(folder.path, entry.name, ...match.names.slice(1)), match);
      places.push(place, ...(name === ".git" ? gitFolder(place) : []));
    }
    const isProtected = matches.some(({ names }) => names.length === 1);
    if (entry.isDirectory() && !isProtected && name !== "node_modules") {
      folders.push({ path: join(folder.path, entry.name) });
    }
  }
  return places;
}

/** Such as `.claude/settings.json`, when that is a link to a file with a harmless name. */
function linkedFrom(places: Place[]): Place[] {
  const targets: Place[] = [];
  const folders = places.map((place) => ({ path: place.real, place, depth: 1 }));
  for (const [entry, { path: parent, place, depth }] of entriesIn(folders)) {
    if (entry.isFile() || INNER_BULK.has(entry.name)) {
      continue;
    }
    const path = join(parent, entry.name);
    const inner = entry.isSymbolicLink() ? placeAt(path, place) : undefined;
    if (inner !== undefined) {
      targets.push(inner);
    }
    if (depth < INNER_DEPTH) {
      folders.push({ path: inner?.real ?? path, place, depth: depth + 1 });
    }
  }
  return targets;
}

/** Where protected files really are, which links can make differ from what their names say. */
export function protectedPlaces(
  caller: Pick<Workspace, "root" | "home">,
  names: NameIndex = startingWith,
): Place[] {
  const places = [...userPlaces(caller), ...workspacePlaces(caller.root, names)];
  return [...places, ...linkedFrom(places)];
}
