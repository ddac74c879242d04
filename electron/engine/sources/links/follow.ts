import { tooDeep, tooManyEntries } from "../../base/snapshot/limits.ts";
import { foldName, whyNotPortable } from "../../base/snapshot/portable-name.ts";
import type { Profile } from "../../base/snapshot/profile.ts";
import { leftOutByName } from "../../base/snapshot/take.ts";
import { childPath, type SourceTree, type TreeEntry } from "../../base/snapshot/tree.ts";
import { LinkResolver, type Place, pathFromPackage, type Tracked } from "./resolve.ts";

interface Walk {
  resolver: LinkResolver;
  profile: Profile;
  entries: number;
  listings: Map<string, TreeEntry[]>;
  /** By path in the package, where each file is read from. */
  places: Map<string, Place>;
}

function holds(outer: Place, inner: Place): boolean {
  if (outer.entry.path === "") {
    return outer.levels >= inner.levels;
  }
  return `${pathFromPackage(inner)}/`.startsWith(`${pathFromPackage(outer)}/`);
}

/** A link such as `readme.md -> README.md` could be no file on every system. */
function usableNames(entries: TreeEntry[]): (name: string) => boolean {
  const uses = new Map<string, number>();
  for (const { name } of entries) {
    uses.set(foldName(name), (uses.get(foldName(name)) ?? 0) + 1);
  }
  return (name) => uses.get(foldName(name)) === 1 && whyNotPortable(name) === undefined;
}

/** `way` is the real place of each folder from the package's root down to this one, `real`. */
async function list(walk: Walk, folder: string, real: Place, way: Place[]): Promise<void> {
  if (way.length - 1 > walk.profile.depth) {
    throw tooDeep(walk.profile, folder);
  }
  const entries = [...real.tree.entries(real.entry.path)];
  const isUsable = usableNames(entries);
  const listing: TreeEntry[] = [];
  walk.listings.set(folder, listing);
  for (const entry of entries) {
    const path = childPath(folder, entry.name);
    const found = { ...real, entry };
    if (leftOutByName({ ...entry, path }) !== undefined) {
      listing.push({ ...entry, path });
      walk.places.set(path, found);
      continue;
    }
    walk.entries += 1;
    if (walk.entries > walk.profile.entries) {
      throw tooManyEntries(walk.profile);
    }
    const isLink = entry.type === "link" && isUsable(entry.name);
    const target = isLink ? await walk.resolver.targetOf(found) : undefined;
    const place = target && !way.some((each) => holds(target, each)) ? target : found;
    const from = pathFromPackage(place);
    // A checkout of the repository has no files there either.
    const type = place.entry.type === "submodule" ? "special" : place.entry.type;
    const linkedTo = from === path ? undefined : from;
    listing.push({ ...place.entry, name: entry.name, path, type, linkedTo });
    walk.places.set(path, place);
    if (type === "folder") {
      await list(walk, path, place, [...way, place]);
    }
  }
}

/** Each tree is asked once, because a remote one fetches what it is asked for together. */
async function readPlaces(places: Place[]): Promise<Uint8Array[]> {
  const contents = new Map<Place, Uint8Array>();
  for (const tree of new Set(places.map((place) => place.tree))) {
    const own = places.filter((place) => place.tree === tree);
    for (const [index, bytes] of (await tree.read(own.map(({ entry }) => entry))).entries()) {
      contents.set(own[index] as Place, bytes);
    }
  }
  return places.map((place) => contents.get(place) as Uint8Array);
}

/** The package with its links read as what they lead to. The others are still listed as links. */
export async function followLinks(
  own: SourceTree,
  tracked: Tracked,
  profile: Profile,
): Promise<SourceTree> {
  const resolver = new LinkResolver(own, tracked);
  const walk: Walk = { resolver, profile, entries: 0, listings: new Map(), places: new Map() };
  await list(walk, "", resolver.root, [resolver.root]);
  return {
    name: own.name,
    entries: (folder) => walk.listings.get(folder) ?? [],
    read: (files) => readPlaces(files.map(({ path }) => walk.places.get(path) as Place)),
  };
}
