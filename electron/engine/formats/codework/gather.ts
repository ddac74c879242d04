import { statSync } from "node:fs";
import type { SourceTree } from "../../base/snapshot/tree.ts";
import { type ListedEntry, listedTree } from "../../sources/listed-tree.ts";
import type { Dependencies } from "../../sources/source.ts";
import type { Gathering, Provenance } from "../format.ts";
import { PACKAGE_JSON } from "../node-package.ts";
import { CODEWORK_PROFILE } from "../profiles.ts";
import { gatherLocal } from "./gather-local.ts";
import { mountedTree } from "./mounted-tree.ts";
import { DEPENDENCIES, SDK } from "./names.ts";

const FROM_THE_HOST = ["effect", SDK, "@codeworksh/aikit", "@codeworksh/harness"];

function treeOf({ files, leftOut }: Dependencies): SourceTree {
  const contents = new Map(files.map(({ path, bytes }) => [path, bytes]));
  const listed = files.map(({ path, bytes, executable }): ListedEntry => {
    return { path, type: "file", size: bytes.length, executable };
  });
  // Listed again, so that the review names them as left out.
  const passedOver = leftOut.flatMap(({ path, reason }): ListedEntry[] =>
    reason === "link" || reason === "special"
      ? [{ path, type: reason, size: 0, executable: false }]
      : [],
  );
  return listedTree(DEPENDENCIES, [...listed, ...passedOver], async (wanted) =>
    wanted.flatMap(({ path }) => contents.get(path) ?? []),
  );
}

/** The package together with all that it may import, so that its digest pins that too. */
export async function gatherImports(
  tree: SourceTree,
  { source, folder }: Provenance,
): Promise<Gathering> {
  const origin = source.originOf(folder);
  if (origin.type === "path" && (source.mode === "file" || statSync(origin.path).isDirectory())) {
    const { module, tree: gathered } = await gatherLocal(origin.path);
    return { tree: gathered, placement: module === PACKAGE_JSON ? undefined : { module } };
  }
  const request = { skip: FROM_THE_HOST, profile: CODEWORK_PROFILE };
  const dependencies = await source.dependenciesOf?.(folder, request);
  // An archive has whatever dependencies were packed with it.
  if (dependencies === undefined) {
    return { tree };
  }
  const mounts = [
    { at: "", tree },
    { at: "", tree: treeOf(dependencies), withDependencies: true },
  ];
  const { pins } = dependencies;
  return { tree: mountedTree(tree.name, mounts), dependencies: pins.length > 0 ? pins : undefined };
}
