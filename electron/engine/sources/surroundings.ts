import { folderAbove, rememberListings, type SourceTree, subtree } from "../base/snapshot/tree.ts";
import type { Tracked } from "./links/resolve.ts";
import type { Source } from "./source.ts";

/** The tree whose root is some levels above a folder of a source. */
export type Surroundings = (folder: string, levels: number) => Promise<SourceTree | undefined>;

/** Neighbours get the same tree, so what is learnt of it for one serves them all. */
export function surroundingsOf(source: Source): Surroundings {
  const trees = new Map<string | number, SourceTree | undefined>();
  return async (folder, levels) => {
    const depth = folder === "" ? 0 : folder.split("/").length;
    // A folder of the tree, or how far above its root.
    const place = folderAbove(folder, levels) ?? levels - depth;
    if (!trees.has(place)) {
      const tree =
        typeof place === "string" ? subtree(source.tree, place) : await source.above?.(place);
      trees.set(place, tree && rememberListings(tree));
    }
    return trees.get(place);
  };
}

/** All that an archive or a commit holds is as good as tracked. */
export function trackedAround(
  source: Source,
  folder: string,
  surroundings: Surroundings = surroundingsOf(source),
): Tracked {
  return (levels) => (source.tracked ?? surroundings)(folder, levels);
}
