import { lstatSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { exists } from "../../base/files/exists.ts";
import { isInside } from "../../base/files/inside.ts";
import { removeFile } from "../../base/files/retry.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { addedTo } from "../added/inspect.ts";
import { bringBack, type Holder, putAway, trashAdded, trashLoaded } from "../added/keep.ts";
import { copyListing, readIndex } from "./copy.ts";

// What a plugin writes beside itself lies in its listed copy. An earlier copy has links to that,
// for the sessions that still run from there.

function holderOf(copy: string): Holder {
  return { path: copy, kind: "plugin", extension: `plugin:${readIndex(copy)?.id}` };
}

function leadsToOtherCopy(copy: string, path: string): boolean {
  const link = join(copy, path);
  const target = ifReachable(() => resolve(dirname(link), readlinkSync(link)));
  return target !== undefined && isInside(dirname(copy), target) && !isInside(copy, target);
}

function ownFiles(copy: string): { own: string[]; links: string[]; loaded: string[] } {
  const listing = lstatSync(copy).isDirectory() ? copyListing(copy) : undefined;
  const { data = [], loaded = [] } = listing ? addedTo(copy, listing) : {};
  const links = data.filter((path) => leadsToOtherCopy(copy, path));
  return { own: data.filter((path) => !links.includes(path)), links, loaded };
}

/** For a copy that is no longer listed. Returns the paths of its data. */
export async function takeDataOut(workspace: Workspace, copy: string): Promise<string[]> {
  const { own, loaded } = ownFiles(copy);
  await trashAdded(workspace, holderOf(copy), loaded);
  await putAway(workspace, holderOf(copy), own);
  return own;
}

/** Windows lets anyone link to a folder, but not to a file. */
function leaveLink(link: string, target: string): void {
  ifReachable(() => {
    if (process.platform !== "win32" || statSync(target).isDirectory()) {
      symlinkSync(relative(dirname(link), target), link, "junction");
    }
  });
}

/** Moves a plugin's data to its listed copy, from wherever it has been. */
export async function gatherData(
  workspace: Workspace,
  copy: string,
  earlier: string[],
  wasRetired: boolean,
): Promise<void> {
  for (const path of wasRetired ? ownFiles(copy).links : []) {
    removeFile(join(copy, path));
  }
  const moved = new Map<string, string[]>();
  for (const other of earlier) {
    moved.set(other, await takeDataOut(workspace, other));
  }
  const listing = (await bringBack(workspace, holderOf(copy))) ? copyListing(copy) : undefined;
  if (listing === undefined) {
    return;
  }
  await trashLoaded(workspace, holderOf(copy), listing);
  for (const [other, paths] of moved) {
    const here = paths.filter((path) => exists(join(copy, path)) && !listing.files.includes(path));
    for (const path of here) {
      leaveLink(join(other, path), join(copy, path));
    }
  }
}
