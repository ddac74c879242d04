import { join } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import { INSTALLATION_ROOT } from "../installation.ts";
import { folderTree } from "./folder-tree.ts";
import { BUILT_IN, IMPORTABLE, type Shelf } from "./shelves.ts";
import type { Source } from "./source.ts";

function openFromShelf(shelf: Shelf, id: string, what: string): Source {
  const folder = shelf.get(id);
  if (folder === undefined) {
    throw new Refusal(
      "not-found",
      `There is no ${what} named "${id}".`,
      suggest("See what ships with Plugseal.", "browse"),
    );
  }
  return {
    tree: folderTree(join(INSTALLATION_ROOT, folder)),
    mode: "folder",
    originOf: () => ({ type: "bundled", id }),
  };
}

/** The source behind `bundled:<id>`. */
export function openBundled(id: string): Source {
  return openFromShelf(IMPORTABLE, id, "bundled extension");
}

/** The source behind `builtin:<name>`. */
export function openBuiltIn(name: string): Source {
  return openFromShelf(BUILT_IN, name, "built-in skill");
}
