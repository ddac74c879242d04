import type { Candidate } from "../../../shared/discovery.ts";
import type { FormatId } from "../../../shared/extension.ts";
import { type ErrorCode, type Failure, Refusal } from "../../../shared/failure.ts";
import { count } from "../../../shared/wording.ts";
import { errnoOf, expectedFailure } from "../files/system-error.ts";
import { type PackageRoot, rootBelow } from "../formats/format.ts";
import { type Located, locateByClues, locatePackage } from "../formats/locate.ts";
import { CLAUDE_MARKETPLACE, CODEX_MARKETPLACE, isManifestFolder } from "../formats/manifests.ts";
import { type Listing, listingOf } from "../formats/marketplace/listings.ts";
import { readMarketplace } from "../formats/marketplace/narrow.ts";
import {
  assertBuilt,
  assertSignatureHolds,
  openFromSource,
  type SourceOptions,
} from "../formats/package.ts";
import { packageRoot } from "../formats/package-root.ts";
import { compareText } from "../snapshot/snapshot.ts";
import { leftOutByName } from "../snapshot/take.ts";
import { childPath, rememberListings, type SourceTree, subtree } from "../snapshot/tree.ts";
import type { Source } from "./source.ts";
import { surroundingsOf } from "./surroundings.ts";

const MAX_ENTRIES = 200_000;
// Telling formats apart can cost a download, so several folders are looked at together.
const FOLDERS_AT_ONCE = 8;

const MARKETPLACES: [FormatId, string][] = [
  ["claude", CLAUDE_MARKETPLACE],
  ["codex", CODEX_MARKETPLACE],
];

const SOURCE_FAULTS = new Set<ErrorCode>([
  "cancelled",
  "offline",
  "timeout",
  "rate-limited",
  "remote-refused",
  "remote-fault",
]);

/** A candidate before it is read. Its `folder` is in the source, the root being `""`. */
export interface Found extends Omit<Candidate, "path" | "digest"> {
  folder: string;
}

interface Survey {
  tree: SourceTree;
  /** By folder. */
  packages: Map<string, Found>;
  /** What only a marketplace knows of, by what makes it distinct. */
  listed: Map<string, Found>;
}

export function displayPath(folder: string): string {
  return folder === "" ? "." : folder;
}

/** Whether it would stop every other package of the source too. */
export function isSourceFault({ code }: Refusal): boolean {
  return SOURCE_FAULTS.has(code);
}

function packageFailure(error: unknown): Failure {
  if (error instanceof Refusal && isSourceFault(error)) {
    throw error;
  }
  return expectedFailure(error);
}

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

function foundAs(folder: string, { format }: Located): Found {
  return { folder, kind: format.kind, format: format.id };
}

async function addPackage({ tree, packages }: Survey, folder: string): Promise<void> {
  const root = rootAt(tree, folder);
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

/** A repository may list the same plugins for Claude Code and for Codex. */
function listingKey({ folder, name, source }: Pick<Found, "folder" | "name" | "source">): string {
  return JSON.stringify([folder, name, source]);
}

/** An entry takes the place of the plugin in its folder, unless another entry has named that. */
function dropReplaced({ packages }: Survey, folder: string): void {
  const known = packages.get(folder);
  if (known?.format === "claude" && known.name === undefined) {
    packages.delete(folder);
  }
}

/** `base` is the marketplace's folder, and `root` is that folder opened. */
async function addListing(
  survey: Survey,
  { base, root, format }: { base: string; root: PackageRoot; format: FormatId },
  listing: Listing,
): Promise<void> {
  const { packages, listed } = survey;
  const { name, description, note } = listing;
  const folder = listing.folder === "" ? base : childPath(base, listing.folder);
  const plugin = { kind: "plugin", format, name, description } as const;
  if (listing.type === "folder") {
    const isListed = packages.has(folder) || listed.has(listingKey({ folder: base, name }));
    const own = rootBelow(root, listing.folder);
    const located = isListed ? undefined : await locatePackage(own, "chosen");
    const known = located ? foundAs(folder, located) : packages.get(folder);
    if (known !== undefined) {
      packages.set(folder, {
        ...known,
        name: known.name ?? name,
        description: known.description ?? description,
        note: known.note ?? note,
      });
    }
    return;
  }
  let found: Found = { ...plugin, folder: base, entry: name };
  if (listing.type === "elsewhere") {
    found = { ...plugin, folder: listing.folder, source: listing.source, note };
  } else if (listing.type === "unusable") {
    found = { ...plugin, folder, error: listing.error };
  } else if (folder !== base) {
    dropReplaced(survey, folder);
  }
  listed.set(listingKey(found), listed.get(listingKey(found)) ?? found);
}

async function addMarketplaces(survey: Survey, base: string): Promise<void> {
  const root = rootAt(survey.tree, base);
  for (const [format, path] of MARKETPLACES) {
    const file = root.find(path);
    try {
      const entries = file === undefined ? [] : (await readMarketplace(root, file)).entries;
      for (const entry of entries) {
        await addListing(survey, { base, root, format }, listingOf(root, format, entry));
      }
    } catch (error) {
      const found = { folder: base, kind: "plugin", format, error: packageFailure(error) } as const;
      survey.listed.set(childPath(base, path), found);
    }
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
  const survey: Survey = { tree, packages: new Map(), listed: new Map() };
  for (let start = 0; start < folders.length; start += FOLDERS_AT_ONCE) {
    const looks = folders
      .slice(start, start + FOLDERS_AT_ONCE)
      .map((folder) =>
        addPackage(survey, folder).catch((error) => passOverUnreadable(error, folder)),
      );
    await Promise.all(looks);
  }
  for (const folder of folders) {
    await addMarketplaces(survey, folder).catch((error) => passOverUnreadable(error, folder));
  }
  return [...survey.packages.values(), ...survey.listed.values()].sort(inOrder);
}

async function readCandidate(
  source: Source,
  found: Found,
  options: SourceOptions,
): Promise<Candidate> {
  const { folder, ...known } = found;
  const candidate = { path: displayPath(folder), ...known };
  if (source.remote || found.source !== undefined || found.error !== undefined) {
    return candidate;
  }
  try {
    const opened = await openFromSource(source, folder, { ...options, entry: found.entry });
    assertSignatureHolds(opened);
    assertBuilt(opened);
    const { name, description } = opened.extension;
    const { digest } = opened.snapshot;
    return { ...candidate, name, description: description || (found.description ?? ""), digest };
  } catch (error) {
    return { ...candidate, error: packageFailure(error) };
  }
}

/** A local scan reads each package, so that a candidate with a digest is one that can be imported. */
export async function scanSource(
  source: Source,
  strict: boolean,
  sourceId?: string,
): Promise<Candidate[]> {
  const options = { strict, sourceId, surroundings: surroundingsOf(source) };
  const candidates: Candidate[] = [];
  for (const found of await findCandidates(source.tree)) {
    candidates.push(await readCandidate(source, found, options));
  }
  return candidates;
}
