import { foldName } from "../base/snapshot/portable-name.ts";
import type { SourceTree, TreeEntry } from "../base/snapshot/tree.ts";
import { foldersAbove } from "./paths.ts";

/** The tree with only the given files and folders, and the folders that lead to them. */
export function keeping(tree: SourceTree, paths: string[]): SourceTree {
  const kept = new Set(paths.map(foldName));
  const leading = new Set([...kept].flatMap(foldersAbove));
  return {
    ...tree,
    *entries(folder: string): Iterable<TreeEntry> {
      const isKept = foldersAbove(`${foldName(folder)}/`).some((above) => kept.has(above));
      for (const entry of tree.entries(folder)) {
        const path = foldName(entry.path);
        if (isKept || kept.has(path) || leading.has(path)) {
          yield entry;
        }
      }
    },
  };
}
