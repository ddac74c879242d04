import { realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { isInside } from "../files/inside.ts";
import { ifPresent } from "../files/system-error.ts";
import { plugsealHome } from "../workspace/home.ts";
import { fileTree, folderTree } from "./folder-tree.ts";
import type { Source } from "./source.ts";

/** A package that held Plugseal's home would carry the user's keys into a project. */
function refuseOwnHome(folder: string): void {
  const home = ifPresent(() => realpathSync.native(plugsealHome()));
  if (home !== undefined && isInside(folder, home)) {
    throw new Refusal(
      "unsafe-path",
      `${folder} holds Plugseal's own home.`,
      "Choose the folder of the extension itself.",
    );
  }
}

export function openLocal(given: string): Source {
  const path = resolve(given);
  const stats = ifPresent(() => statSync(path));
  if (stats === undefined) {
    throw new Refusal(
      "not-found",
      `There is no file or folder at ${path}.`,
      "Give the path of a SKILL.md, a plugin.json or the folder that holds one.",
    );
  }
  if (!stats.isDirectory()) {
    return { tree: fileTree(path), mode: "file", originOf: () => ({ type: "path", path }) };
  }
  const root = realpathSync.native(path);
  refuseOwnHome(root);
  return {
    tree: folderTree(root),
    mode: "folder",
    originOf: (folder) => ({ type: "path", path: join(root, folder) }),
  };
}
