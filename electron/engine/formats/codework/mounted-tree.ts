import { tooManyEntries } from "../../base/snapshot/limits.ts";
import { leftOutByName } from "../../base/snapshot/take.ts";
import { childPath, type SourceTree, type TreeEntry } from "../../base/snapshot/tree.ts";
import { listedTree } from "../../sources/listed-tree.ts";
import { CODEWORK_PROFILE } from "../profiles.ts";

export interface Mount {
  /** The folder at which the tree appears, the root being `""`. */
  at: string;
  tree: SourceTree;
  /** Whether its own `node_modules` are taken too. Otherwise other mounts stand in for them. */
  withDependencies?: boolean;
}

interface Mounted {
  tree: SourceTree;
  entry: TreeEntry;
}

/** One tree out of several. Of two that have the same path, the first is read. */
export function mountedTree(name: string, mounts: Mount[]): SourceTree {
  const byPath = new Map<string, Mounted>();

  function list(mount: Mount, folder: string): void {
    const { at, tree, withDependencies } = mount;
    for (const entry of tree.entries(folder)) {
      const path = childPath(at, entry.path);
      const reason = leftOutByName(entry);
      if (reason === "dependencies" && !withDependencies) {
        continue;
      }
      byPath.set(path, byPath.get(path) ?? { tree, entry });
      if (byPath.size > CODEWORK_PROFILE.entries) {
        throw tooManyEntries(CODEWORK_PROFILE);
      }
      if (entry.type === "folder" && reason !== "git") {
        list(mount, entry.path);
      }
    }
  }

  /** Each tree is asked once, because a remote one fetches what it is asked for together. */
  async function read(files: TreeEntry[]): Promise<Uint8Array[]> {
    const wanted = files.map(({ path }) => byPath.get(path) as Mounted);
    const byTree = new Map<SourceTree, TreeEntry[]>(wanted.map(({ tree }) => [tree, []]));
    for (const { tree, entry } of wanted) {
      byTree.get(tree)?.push(entry);
    }
    const contents = new Map<TreeEntry, Uint8Array>();
    for (const [tree, entries] of byTree) {
      for (const [index, bytes] of (await tree.read(entries)).entries()) {
        contents.set(entries[index] as TreeEntry, bytes);
      }
    }
    return wanted.map(({ entry }) => contents.get(entry) as Uint8Array);
  }

  for (const mount of mounts) {
    list(mount, "");
  }
  const listed = [...byPath].map(([path, { entry }]) => ({ ...entry, path }));
  return listedTree(name, listed, read);
}
