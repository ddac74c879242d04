import { Refusal } from "../../../../shared/failure.ts";

export interface TreeEntry {
  /** As the source spells it, before any check. */
  name: string;
  /** From the root of the tree, `/`-separated. */
  path: string;
  type: "file" | "folder" | "link" | "special" | "submodule";
  size: number;
  executable: boolean;
  /** For what a link was followed to: where that really is, from the package's folder. */
  linkedTo?: string;
}

/** What every source offers: a listing first, so that limits hold before a byte is read. */
export interface SourceTree {
  /** The name of the root folder. */
  name: string;
  /** The entries of one folder, the root being `""`. Lazy, so that a walk can stop early. */
  entries(folder: string): Iterable<TreeEntry>;
  /** The bytes of the given files, in order, each of exactly the listed size. Of a link, its target. */
  read(files: TreeEntry[]): Promise<Uint8Array[]>;
  /** Fills `target` from a place in a file that still has its listed size, where a source can. */
  readInto?(file: TreeEntry, start: number, target: Uint8Array): void;
}

export function changedWhileRead(path: string): Refusal {
  return new Refusal(
    "source-changed",
    `${path} changed while it was being read.`,
    "Wait until nothing is writing to it, and try again.",
  );
}

export function childPath(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}

/** Undefined where that would be above the root. */
export function folderAbove(folder: string, levels: number): string | undefined {
  const steps = folder === "" ? [] : folder.split("/");
  return levels > steps.length ? undefined : steps.slice(0, steps.length - levels).join("/");
}

/** The tree whose root is one folder of another. */
export function subtree(tree: SourceTree, root: string): SourceTree {
  if (root === "") {
    return tree;
  }
  return {
    name: root.slice(root.lastIndexOf("/") + 1),
    *entries(folder: string): Iterable<TreeEntry> {
      for (const entry of tree.entries(folder === "" ? root : `${root}/${folder}`)) {
        yield { ...entry, path: childPath(folder, entry.name) };
      }
    },
    read: (files) => tree.read(files.map((file) => ({ ...file, path: `${root}/${file.path}` }))),
  };
}

/** Lists each folder once, so that locating a package and taking its snapshot see the same. */
export function rememberListings(tree: SourceTree): SourceTree {
  const listings = new Map<string, TreeEntry[]>();

  function* listAndRemember(folder: string): Iterable<TreeEntry> {
    const listing: TreeEntry[] = [];
    for (const entry of tree.entries(folder)) {
      listing.push(entry);
      yield entry;
    }
    listings.set(folder, listing);
  }

  return { ...tree, entries: (folder) => listings.get(folder) ?? listAndRemember(folder) };
}

/** The tree that holds another in one folder, and nothing else. */
export function within(tree: SourceTree, name: string): SourceTree {
  const inner = (path: string): string => path.slice(name.length + 1);
  return {
    name: tree.name,
    *entries(folder: string): Iterable<TreeEntry> {
      if (folder === "") {
        yield { name, path: name, type: "folder", size: 0, executable: false };
        return;
      }
      for (const entry of tree.entries(inner(folder))) {
        yield { ...entry, path: childPath(folder, entry.name) };
      }
    },
    read: (files) => tree.read(files.map((file) => ({ ...file, path: inner(file.path) }))),
  };
}
