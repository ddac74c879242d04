import { rememberListings, type SourceTree, subtree } from "../snapshot/tree.ts";
import type { Source } from "./source.ts";

/** The tree whose root is some levels above a folder of a source. */
export type Surroundings = (folder: string, levels: number) => Promise<SourceTree | undefined>;

/** Neighbours get the same tree, so what is learnt of it for one serves them all. */
export function surroundingsOf(source: Source): Surroundings {
  const trees = new Map<string | number, SourceTree | undefined>();
  return async (folder, levels) => {
    const steps = folder === "" ? [] : folder.split("/");
    const place = levels > steps.length ? levels - steps.length : steps.slice(0, -levels).join("/");
    if (!trees.has(place)) {
      const tree =
        typeof place === "string" ? subtree(source.tree, place) : await source.above?.(place);
      trees.set(place, tree && rememberListings(tree));
    }
    return trees.get(place);
  };
}
