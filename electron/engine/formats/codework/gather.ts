import { statSync } from "node:fs";
import type { SourceTree } from "../../snapshot/tree.ts";
import type { Gathering, Provenance } from "../format.ts";
import { gatherLocal } from "./gather-local.ts";
import { PACKAGE_JSON } from "./names.ts";

/** The package together with all that it may import, so that its digest pins that too. */
export async function gatherImports(
  tree: SourceTree,
  { source, folder }: Provenance,
): Promise<Gathering> {
  const origin = source.originOf(folder);
  const isOnDisk = origin.type === "path" && (source.mode === "file" || isFolder(origin.path));
  if (isOnDisk) {
    const { module, tree: gathered } = await gatherLocal(origin.path);
    return { tree: gathered, placement: module === PACKAGE_JSON ? undefined : { module } };
  }
  return { tree };
}

function isFolder(path: string): boolean {
  return statSync(path).isDirectory();
}
