import { foldName } from "../../base/snapshot/portable-name.ts";
import { leftOutByName, ORIGIN_FILE } from "../../base/snapshot/take.ts";
import { childPath, type SourceTree, type TreeEntry } from "../../base/snapshot/tree.ts";

const MAX_TARGET_BYTES = 4096;
const ABSOLUTE = /^(?:[/\\]|[a-z]:)/i;

/** What the package's repository tracks, from some levels above the package's folder. */
export type Tracked = (levels: number) => Promise<SourceTree | undefined>;

/** An entry of the package or of its repository, by a path that leads through no link. */
export interface Place {
  tree: SourceTree;
  entry: TreeEntry;
  /** How many levels above the package's folder the tree starts. */
  levels: number;
}

export function pathFromPackage({ entry, levels }: Place): string {
  return `${"../".repeat(levels)}${entry.path}`;
}

function folderAt(tree: SourceTree, levels: number, path: string): Place {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return { tree, levels, entry: { name, path, type: "folder", size: 0, executable: false } };
}

/** Follows links one name at a time, through listings alone, so the system never follows one. */
export class LinkResolver {
  readonly root: Place;
  readonly #tracked: Tracked;
  readonly #tops = new Map<number, Place | undefined>();
  readonly #listings = new Map<SourceTree, Map<string, Map<string, TreeEntry>>>();
  /** By the link's path. One that is being followed has none yet, which ends a cycle. */
  readonly #targets = new Map<string, Place | undefined>();

  constructor(own: SourceTree, tracked: Tracked) {
    this.root = folderAt(own, 0, "");
    this.#tracked = tracked;
  }

  async #top(levels: number): Promise<Place | undefined> {
    if (!this.#tops.has(levels)) {
      const tree = await this.#tracked(levels);
      this.#tops.set(levels, tree && folderAt(tree, levels, ""));
    }
    return this.#tops.get(levels);
  }

  #entryIn(tree: SourceTree, folder: string, name: string): TreeEntry | undefined {
    const folders = this.#listings.get(tree) ?? new Map<string, Map<string, TreeEntry>>();
    const listing =
      folders.get(folder) ??
      new Map([...tree.entries(folder)].map((entry) => [entry.name.normalize("NFC"), entry]));
    this.#listings.set(tree, folders.set(folder, listing));
    return listing.get(name.normalize("NFC"));
  }

  /** The same path of the package, as its repository has it. */
  async #asTracked(path: string): Promise<Place | undefined> {
    let place = await this.#top(0);
    for (const name of path.split("/")) {
      const entry: TreeEntry | undefined =
        place?.entry.type === "folder"
          ? this.#entryIn(place.tree, place.entry.path, name)
          : undefined;
      place = place && entry && { ...place, entry };
    }
    return place;
  }

  async #parent({ tree, entry, levels }: Place): Promise<Place | undefined> {
    if (entry.path === "") {
      return this.#top(levels + 1);
    }
    const path = entry.path.slice(0, Math.max(0, entry.path.lastIndexOf("/")));
    return levels === 0 && path === "" ? this.root : folderAt(tree, levels, path);
  }

  async #child({ tree, entry: folder, levels }: Place, name: string): Promise<Place | undefined> {
    // A way that leads back down has to arrive at the same place, or a cycle would be missed.
    if (levels > 0 && folder.path === "") {
      const below = levels === 1 ? this.root : await this.#top(levels - 1);
      if (below?.tree.name === name) {
        return below;
      }
    }
    const entry = this.#entryIn(tree, folder.path, name);
    if (entry === undefined) {
      // A marketplace's entry is only a part of its folder.
      return tree === this.root.tree ? this.#asTracked(childPath(folder.path, name)) : undefined;
    }
    return { tree, entry, levels };
  }

  async #step(from: Place, name: string): Promise<Place | undefined> {
    if (from.entry.type !== "folder") {
      return undefined;
    }
    if (name === "..") {
      return this.#parent(from);
    }
    const place = await this.#child(from, name);
    if (place === undefined || leftOutByName(place.entry) || foldName(name) === ORIGIN_FILE) {
      return undefined;
    }
    return place.entry.type === "link" ? this.targetOf(place) : place;
  }

  async #follow(link: Place): Promise<Place | undefined> {
    const [bytes] = link.entry.size > MAX_TARGET_BYTES ? [] : await link.tree.read([link.entry]);
    const target = Buffer.from(bytes ?? []).toString();
    if (target === "" || ABSOLUTE.test(target)) {
      return undefined;
    }
    // A stranger's folder that merely lies in someone's repository is no part of it.
    let mayLeave = link.tree !== this.root.tree;
    let place = await this.#parent(link);
    for (const name of target.split("/").filter((each) => each !== "" && each !== ".")) {
      place = place && (await this.#step(place, name));
      if (place !== undefined && place.tree !== this.root.tree && !mayLeave) {
        mayLeave = (await this.#asTracked(link.entry.path)) !== undefined;
        place = mayLeave ? place : undefined;
      }
    }
    return place?.entry.type === "file" || place?.entry.type === "folder" ? place : undefined;
  }

  /** The file or folder at the end of a link, if that is in the package or is tracked. */
  async targetOf(link: Place): Promise<Place | undefined> {
    const key = pathFromPackage(link);
    if (!this.#targets.has(key)) {
      this.#targets.set(key, undefined);
      this.#targets.set(key, await this.#follow(link));
    }
    return this.#targets.get(key);
  }
}
