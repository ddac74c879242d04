import type { SourceTree } from "../base/snapshot/tree.ts";
import { definesPlugin } from "./marketplace/entry.ts";
import { readMarketplace } from "./marketplace/narrow.ts";
import type { MarketplaceEntry } from "./marketplace/parse.ts";
import { packageRoot } from "./package-root.ts";

export { besideItsEntry, grafted, OWN_FOLDER } from "./marketplace/graft.ts";

/** A plugin as a marketplace lists it. */
export interface Listed {
  entry: MarketplaceEntry;
  /** The marketplace's folder. */
  tree: SourceTree;
}

/** The entry of this name, in the marketplace file at `path`. */
export async function findListed(
  tree: SourceTree,
  path: string,
  name: string,
): Promise<Listed | undefined> {
  const root = packageRoot(tree);
  const file = root.find(path);
  const entries = file ? (await readMarketplace(root, file)).entries : [];
  const entry = entries.find((each) => each.name === name);
  return entry && { entry, tree };
}

/** Whether the plugin in that folder of the tree cannot be read without its entry. */
export function isDefinedByEntry({ entry, tree }: Listed, folder: string): boolean {
  return definesPlugin(packageRoot(tree), entry.fields, folder);
}
