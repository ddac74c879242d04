import { tooManyEntries } from "../base/snapshot/limits.ts";
import { isLitter } from "../base/snapshot/litter.ts";
import { foldName } from "../base/snapshot/portable-name.ts";
import { DEFAULT_PROFILE } from "../base/snapshot/profile.ts";
import { textOf } from "../base/snapshot/text.ts";
import type { SourceTree, TreeEntry } from "../base/snapshot/tree.ts";
import type { PackageRoot } from "./format.ts";

function listByName(tree: SourceTree, folder: string, limit: number): Map<string, TreeEntry> {
  const listing = new Map<string, TreeEntry>();
  for (const entry of tree.entries(folder)) {
    const isAlias = entry.type === "link" && listing.has(foldName(entry.name));
    if (isAlias || isLitter(entry.name)) {
      continue;
    }
    // One more than the limit, for the origin file that a snapshot does not count.
    if (listing.size > limit) {
      throw tooManyEntries(DEFAULT_PROFILE);
    }
    listing.set(foldName(entry.name), entry);
  }
  return listing;
}

/** Gives up on a folder of more than `limit` entries, which no package could have. */
export function packageRoot(
  tree: SourceTree,
  limit: number = DEFAULT_PROFILE.entries,
): PackageRoot {
  const listings = new Map<string, Map<string, TreeEntry>>();

  function listingOf(folder: string): Map<string, TreeEntry> {
    const listing = listings.get(folder) ?? listByName(tree, folder, limit);
    listings.set(folder, listing);
    return listing;
  }

  function findIn(folder: string, [name = "", ...below]: string[]): TreeEntry | undefined {
    const entry = listingOf(folder).get(foldName(name));
    if (below.length === 0) {
      return entry;
    }
    return entry?.type === "folder" ? findIn(entry.path, below) : undefined;
  }

  function find(path: string): TreeEntry | undefined {
    return findIn("", path.split("/"));
  }

  function list(path: string): TreeEntry[] {
    const folder = find(path);
    return folder?.type === "folder" ? [...listingOf(folder.path).values()] : [];
  }

  async function peek(file: TreeEntry): Promise<string | undefined> {
    if (file.type !== "file" || file.size > DEFAULT_PROFILE.manifestBytes) {
      return undefined;
    }
    const [bytes] = await tree.read([file]);
    return bytes && textOf(bytes);
  }

  return { find, list, peek };
}
