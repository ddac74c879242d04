import { realpathSync, statSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import { isInside } from "../base/files/inside.ts";
import { ifPresent } from "../base/files/system-error.ts";
import { plugsealHome } from "../base/home.ts";
import type { SourceTree, TreeEntry } from "../base/snapshot/tree.ts";
import { fileTree, folderTree } from "./folder-tree.ts";
import type { Source } from "./source.ts";

/** Plugseal's home holds keys and sealed copies, so it is passed over like a special file. */
function withoutOwnHome(tree: SourceTree, root: string): SourceTree {
  const home = ifPresent(() => realpathSync.native(plugsealHome()));
  if (home === undefined || !isInside(root, home)) {
    return tree;
  }
  const homePath = relative(root, home).replaceAll(sep, "/");
  return {
    ...tree,
    *entries(folder: string): Iterable<TreeEntry> {
      for (const entry of tree.entries(folder)) {
        yield entry.path === homePath ? { ...entry, type: "special" } : entry;
      }
    },
  };
}

export function openLocal(given: string): Source {
  const path = resolve(given);
  const stats = ifPresent(() => statSync(path));
  if (stats === undefined) {
    throw new Refusal(
      "not-found",
      `There is no file or folder at ${path}.`,
      suggest(
        "Give the path of a package's folder or archive, or of a SKILL.md or a plugin.json. Or see the bundled ones.",
        "browse",
      ),
    );
  }
  if (!stats.isDirectory()) {
    return { tree: fileTree(path), mode: "file", originOf: () => ({ type: "path", path }) };
  }
  const root = realpathSync.native(path);
  return {
    tree: withoutOwnHome(folderTree(root), root),
    mode: "folder",
    above: async (levels) => openLocal(resolve(root, "../".repeat(levels))).tree,
    async tracked(folder: string, levels: number): Promise<SourceTree | undefined> {
      const { onlyTracked } = await import("./tracked-tree.ts");
      const above = resolve(root, folder, "../".repeat(levels));
      return onlyTracked(withoutOwnHome(folderTree(above), above), above, join(root, folder));
    },
    originOf: (folder) => ({ type: "path", path: join(root, folder) }),
  };
}
