import type { Origin } from "../../../shared/review.ts";
import type { SourceTree } from "../snapshot/tree.ts";

/** A place that packages come from, opened for listing and reading. */
export interface Source {
  tree: SourceTree;
  mode: "file" | "folder";
  /** The origin of the package in a folder of the tree, the root being `""`. */
  originOf(folder: string): Origin;
}
