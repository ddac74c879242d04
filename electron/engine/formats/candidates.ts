import { Refusal } from "../../../shared/failure.ts";
import { count } from "../../../shared/wording.ts";
import { errnoOf } from "../base/files/system-error.ts";
import { compareText } from "../base/snapshot/snapshot.ts";
import { leftOutByName } from "../base/snapshot/take.ts";
import { rememberListings, type SourceTree, subtree } from "../base/snapshot/tree.ts";
import { isSourceFault } from "../sources/source-fault.ts";
import type { PackageRoot } from "./format.ts";
import { locateByClues, locatePackage } from "./locate.ts";
import { isManifestFolder } from "./manifests.ts";
import { addMarketplaces } from "./marketplace/candidates.ts";
import { packageRoot } from "./package-root.ts";
import { type Found, foundAs, type Survey } from "./survey.ts";

const MAX_ENTRIES = 200_000;
// Telling formats apart can cost a download, so several folders are looked at together.
const FOLDERS_AT_ONCE = 8;

/** A folder that cannot be read holds nothing that can be imported, and the rest still may. */
function passOverUnreadable(error: unknown, folder: string): undefined {
  if (folder === "" || errnoOf(error) === undefined) {
    throw error;
  }
}

function tooLargeToScan(tree: SourceTree): Refusal {
  return new Refusal(
    "limit-exceeded",
    `${tree.name} has more than ${count(MAX_ENTRIES, "entry", "entries")}, the limit of a scan.`,
    "Scan one of its folders instead.",
  );
}

/** Links and dependencies are not entered. */
function foldersOf(tree: SourceTree): string[] {
  const folders = [""];
  let entries = 0;
  for (const folder of folders) {
    try {
      for (const entry of tree.entries(folder)) {
        entries += 1;
        if (entries > MAX_ENTRIES) {
          throw tooLargeToScan(tree);
        }
        if (entry.type === "folder" && leftOutByName(entry) === undefined) {
          folders.push(entry.path);
        }
      }
    } catch (error) {
      passOverUnreadable(error, folder);
    }
  }
  return folders.filter((folder) => !isManifestFolder(folder));
}

function rootAt(tree: SourceTree, folder: string): PackageRoot {
  return packageRoot(subtree(tree, folder), MAX_ENTRIES);
}

async function addPackage({ packages }: Survey, folder: string, root: PackageRoot): Promise<void> {
  const located = await locatePackage(root, "passed").catch((error: unknown) => {
    if (!(error instanceof Refusal) || isSourceFault(error)) {
      throw error;
    }
    // A manifest that cannot be fetched is still listed, and says why when it is opened.
    return locateByClues(root, { role: "passed", pluginJson: undefined });
  });
  if (located !== undefined) {
    packages.set(folder, foundAs(folder, located));
  }
}

/** Those of this source by folder, so that a plugin comes before its skills; then the others. */
function inOrder(a: Found, b: Found): number {
  if (a.source !== undefined || b.source !== undefined) {
    return Number(a.source !== undefined) - Number(b.source !== undefined);
  }
  return compareText(a.folder, b.folder);
}

/** Every folder of a tree that holds a package, and whatever else its marketplaces list. */
export async function findCandidates(source: SourceTree): Promise<Found[]> {
  const tree = rememberListings(source);
  const folders = foldersOf(tree);
  const survey: Survey = { packages: new Map(), listed: new Map() };
  for (let start = 0; start < folders.length; start += FOLDERS_AT_ONCE) {
    const looks = folders
      .slice(start, start + FOLDERS_AT_ONCE)
      .map((folder) =>
        addPackage(survey, folder, rootAt(tree, folder)).catch((error) =>
          passOverUnreadable(error, folder),
        ),
      );
    await Promise.all(looks);
  }
  for (const folder of folders) {
    await addMarketplaces(survey, folder, rootAt(tree, folder)).catch((error) =>
      passOverUnreadable(error, folder),
    );
  }
  return [...survey.packages.values(), ...survey.listed.values()].sort(inOrder);
}
