import { Refusal } from "../../../../shared/failure.ts";
import { ifJson } from "../../base/config/if-json.ts";
import { childPath } from "../../base/snapshot/tree.ts";
import { readCached, type Shelf, writeCached } from "./cache.ts";
import { FOLDER_MODE, listingMatches } from "./object-id.ts";
import { tampered } from "./refusals.ts";
import type { GitEntry, TreeReply } from "./replies/tree-schema.ts";
import isTree from "./replies/tree-schema.ts?guard";
import type { Remote } from "./repository.ts";

/** For a folder that GitHub will not list at once. Both stay well within an hour's quota. */
const MAX_PIECES = 40;
const MAX_ENTRIES = 200_000;

/** The entries of a tree, checked against its id. Undefined when GitHub cuts the list short. */
export type ListTree = (id: string, recursive: boolean) => Promise<GitEntry[] | undefined>;

function cachedListing(shelf: Shelf, id: string): GitEntry[] | undefined {
  const reply = ifJson(readCached(shelf, id)?.toString());
  const entries = isTree(reply) ? (reply as TreeReply).tree : undefined;
  return entries && listingMatches(id, entries, shelf === "trees") ? entries : undefined;
}

export async function listTree(
  { client, name }: Remote,
  id: string,
  recursive: boolean,
): Promise<GitEntry[] | undefined> {
  const shelf = recursive ? "trees" : "folders";
  const cached = cachedListing(shelf, id);
  if (cached !== undefined) {
    return cached;
  }
  // Any value of `recursive`, even "false", turns it on.
  const path = `/repos/${name}/git/trees/${id}${recursive ? "?recursive=1" : ""}`;
  const reply = await client.ask<TreeReply>({ path, subject: name, guard: isTree });
  if (reply.truncated) {
    return undefined;
  }
  if (!listingMatches(id, reply.tree, recursive)) {
    throw tampered(`The list of files of ${name}`);
  }
  writeCached(
    shelf,
    id,
    JSON.stringify(reply, ["truncated", "tree", "path", "mode", "sha", "size"]),
  );
  return reply.tree;
}

function tooLargeToList(place: string): Refusal {
  return new Refusal(
    "limit-exceeded",
    `${place} has too many files to list through GitHub's API.`,
    "Name one of its folders, as in owner/repo/folder, or clone it and import the local folder.",
  );
}

/** `step` is the entry at one of the folders on the way to `place`, or at `place` itself. */
function requireFolder(step: GitEntry | undefined, place: string): GitEntry {
  if (step === undefined) {
    throw new Refusal(
      "not-found",
      `There is no folder ${place} in this commit.`,
      "Check the ref and the spelling, letter case included, or scan the whole repository.",
    );
  }
  switch (step.mode) {
    case FOLDER_MODE:
      return step;
    case "160000":
      throw notAFolder(
        place,
        `${step.path} is a git submodule`,
        "Name the repository that it points to.",
      );
    case "120000":
      throw notAFolder(
        place,
        `${step.path} is a symbolic link`,
        "Name the folder that it points to.",
      );
    default:
      throw notAFolder(
        place,
        `${step.path} is a file`,
        "Name a manifest, or the folder that holds one.",
      );
  }
}

function notAFolder(place: string, cause: string, hint: string): Refusal {
  return new Refusal("invalid-source", `${place} is not a folder: ${cause}.`, hint);
}

function below(all: GitEntry[], path: string, place: string): GitEntry[] {
  if (path === "") {
    return all;
  }
  const blocker = all.find(
    (entry) => entry.mode !== FOLDER_MODE && path.startsWith(`${entry.path}/`),
  );
  requireFolder(blocker ?? all.find((entry) => entry.path === path), place);
  return all
    .filter((entry) => entry.path.startsWith(`${path}/`))
    .map((entry) => ({ ...entry, path: entry.path.slice(path.length + 1) }));
}

async function listLevel(list: ListTree, id: string, place: string): Promise<GitEntry[]> {
  const level = await list(id, false);
  if (level === undefined) {
    throw tooLargeToList(place);
  }
  return level;
}

/** Lists each folder whole if GitHub will, and otherwise one level of it and then its folders. */
async function listInPieces(list: ListTree, id: string, place: string): Promise<GitEntry[]> {
  const entries: GitEntry[] = [];
  const folders = [{ path: "", sha: id }];
  let pieces = 1;
  for (const folder of folders) {
    const whole = await list(folder.sha, true);
    for (const entry of whole ?? (await listLevel(list, folder.sha, place))) {
      const placed = { ...entry, path: childPath(folder.path, entry.path) };
      entries.push(placed);
      if (whole === undefined && entry.mode === FOLDER_MODE) {
        folders.push(placed);
        pieces += 1;
      }
    }
    pieces += whole === undefined ? 1 : 0;
    if (pieces > MAX_PIECES || entries.length > MAX_ENTRIES) {
      throw tooLargeToList(place);
    }
  }
  return entries;
}

/** Everything in one folder of a commit's tree, by paths from that folder. */
export async function listFolder(
  list: ListTree,
  root: string,
  path: string,
  place: string,
): Promise<GitEntry[]> {
  const all = await list(root, true);
  if (all !== undefined) {
    return below(all, path, place);
  }
  let id = root;
  for (const name of path === "" ? [] : path.split("/")) {
    const level = await listLevel(list, id, place);
    id = requireFolder(
      level.find((entry) => entry.path === name),
      place,
    ).sha;
  }
  return listInPieces(list, id, place);
}
