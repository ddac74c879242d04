import type { FormatId } from "../../../../shared/format-id.ts";
import { childPath } from "../../base/snapshot/tree.ts";
import { packageFailure } from "../../sources/source-fault.ts";
import { type PackageRoot, rootBelow } from "../format.ts";
import { locatePackage } from "../locate.ts";
import { CLAUDE_MARKETPLACE, CODEX_MARKETPLACE } from "../manifests.ts";
import { displayPath, type Found, foundAs, type Survey } from "../survey.ts";
import { type Listing, listingOf } from "./listings.ts";
import { readMarketplace } from "./narrow.ts";

const MARKETPLACES: [FormatId, string][] = [
  ["claude", CLAUDE_MARKETPLACE],
  ["codex", CODEX_MARKETPLACE],
];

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
    const listedIn = name === undefined ? undefined : displayPath(base);
    found = { ...plugin, folder: listing.folder, source: listing.source, listedIn, note };
  } else if (listing.type === "unusable") {
    found = { ...plugin, folder, error: listing.error };
  } else if (folder !== base) {
    dropReplaced(survey, folder);
  }
  listed.set(listingKey(found), listed.get(listingKey(found)) ?? found);
}

/** Adds what the marketplace files of one folder list. */
export async function addMarketplaces(
  survey: Survey,
  base: string,
  root: PackageRoot,
): Promise<void> {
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
