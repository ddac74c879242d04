import { lstatSync, mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { suggest } from "../../../../shared/hint.ts";
import { exists } from "../../base/files/exists.ts";
import { moveTree } from "../../base/files/move.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { clearStaging, removeTree } from "../../base/files/staging.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { announce } from "../../base/notices.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import type { Workspace } from "../../base/workspace.ts";
import { slugId } from "../../formats/id.ts";
import type { OwnedCopy } from "../../state/deliveries-schema.ts";
import { BUILT_IN_DATA, keptDataPath, keptDataRoot } from "../../state/kept-data.ts";
import { trashPlaceFor } from "../../state/workspace/trash.ts";
import { shownPath } from "../destinations.ts";
import { addedNotice, someNames } from "../wording.ts";
import { addedTo } from "./inspect.ts";
import type { Listing } from "./loaded.ts";

// An extension's data is only ever moved, between its delivery and a folder in Plugseal's home. So
// it keeps its modes, and a kill leaves each file in one of the two, for the next sync to bring back.

export type Holder = Pick<OwnedCopy, "path" | "kind" | "extension" | "searched">;

/** Each version of a whole plugin has a folder of its own, and all share their data. */
function shelfOf(workspace: Workspace, { path, kind, extension = BUILT_IN_DATA }: Holder): string {
  const place = kind === "plugin" ? kind : sha256(shownPath(workspace, path)).slice(0, 16);
  return join(keptDataPath(workspace, extension), place);
}

function isFolder(path: string): boolean {
  return lstatSync(path).isDirectory();
}

/** Moves each path that `to` lacks, and returns the rest. */
async function moveMissing(from: string, to: string, paths: string[]): Promise<string[]> {
  const left: string[] = [];
  for (const path of paths) {
    const [source, target] = [join(from, path), join(to, path)];
    if (!exists(target)) {
      mkdirSync(dirname(target), { recursive: true });
      await moveTree(source, target);
    } else if (isFolder(source) && isFolder(target)) {
      const inside = readdirSync(source).map((name) => `${path}/${name}`);
      left.push(...(await moveMissing(from, to, inside)));
    } else {
      left.push(path);
    }
  }
  return left;
}

/** Takes `paths` out of the folder `from`, into one entry of the trash. */
export async function trashAdded(
  workspace: Workspace,
  { path, extension }: Holder,
  paths: string[],
  from: string = path,
): Promise<void> {
  if (paths.length > 0) {
    const id = slugId(`added-${extension ?? basename(path)}`);
    const label = `${someNames(paths)}, from ${shownPath(workspace, path)}`;
    const present = paths.filter((each) => exists(join(from, each)));
    const outermost = present.filter((each) => !present.some((it) => each.startsWith(`${it}/`)));
    await moveMissing(from, await trashPlaceFor(workspace, id, label), outermost);
  }
}

/** For data that came from another version, in which nothing would load it. */
export async function trashLoaded(
  workspace: Workspace,
  holder: Holder,
  listing: Listing,
): Promise<void> {
  const { loaded } = addedTo(holder.path, listing, holder.searched);
  await trashAdded(workspace, holder, loaded);
  if (loaded.length > 0) {
    announce(addedNotice(shownPath(workspace, holder.path), loaded));
  }
}

async function moveData(
  workspace: Workspace,
  holder: Holder,
  [from, to]: [string, string],
  paths: string[],
): Promise<void> {
  const left = await moveMissing(from, to, paths);
  await trashAdded(workspace, holder, left, from);
  if (left.length > 0) {
    const place = shownPath(workspace, holder.path);
    announce({
      code: "name-taken",
      message: `${place} now has another ${someNames(left)}. What was saved there is in the trash.`,
      hint: suggest("Copy from it what you still need.", "trash"),
    });
  }
}

export async function putAway(workspace: Workspace, holder: Holder, data: string[]): Promise<void> {
  if (data.length > 0) {
    mkdirSync(keptDataRoot(workspace), { recursive: true, mode: 0o700 });
    await moveData(workspace, holder, [holder.path, shelfOf(workspace, holder)], data);
  }
}

/** Gives the data of a withdrawn delivery to a folder in another. With no folder, to the trash. */
export async function passOn(
  workspace: Workspace,
  from: Holder,
  to: Holder,
  folder: string | undefined,
): Promise<void> {
  const shelf = shelfOf(workspace, from);
  const names = namesIn(shelf);
  if (folder !== undefined) {
    await moveData(workspace, from, [shelf, join(shelfOf(workspace, to), folder)], names);
  } else if (names.length > 0) {
    await trashAdded(workspace, from, names, shelf);
    announce({
      code: "not-found",
      message: `${shownPath(workspace, from.path)} is no longer delivered by that name, so ${someNames(names)} went to the trash.`,
      hint: suggest("Copy from it what you still need.", "trash"),
    });
  }
  removeTree(shelf);
}

/** Resolves to whether there was anything. What the delivery has by now stays as it is. */
export async function bringBack(workspace: Workspace, holder: Holder): Promise<boolean> {
  const shelf = shelfOf(workspace, holder);
  if (!exists(shelf) || !exists(holder.path) || !isFolder(holder.path)) {
    return false;
  }
  // A move between disks that was killed leaves half a copy.
  clearStaging(shelf);
  clearStaging(holder.path);
  await moveData(workspace, holder, [shelf, holder.path], readdirSync(shelf));
  removeTree(shelf);
  for (const folder of [dirname(shelf), keptDataRoot(workspace)]) {
    ifReachable(() => rmdirSync(folder));
  }
  return true;
}
