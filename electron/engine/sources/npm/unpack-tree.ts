import type { TreePackage } from "../../../../shared/packages.ts";
import { TREE_PROFILE } from "../../base/snapshot/profile.ts";
import type { UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { takeSnapshot } from "../../base/snapshot/take.ts";
import type { SourceTree } from "../../base/snapshot/tree.ts";
import type { Access } from "../source.ts";
import { binsOf } from "./bins.ts";
import { BUN_SHIM } from "./bun-shim.ts";
import { readJson } from "./needs.ts";
import { bundledIn } from "./plain-manifest.ts";
import { Registry } from "./registry.ts";

/** A tree holds no links, so a script stands where npm would put one. */
function shim(name: string, target: string): UnhashedFile {
  const quoted = `'${target.replaceAll("'", "'\\''")}'`;
  const bytes = Buffer.from(`#!/bin/sh\nexec "\${0%/*}"/../../${quoted} "$@"\n`);
  return { path: `node_modules/.bin/${name}`, bytes, executable: true };
}

/** One package's files, at their paths in the tree. */
export async function packageFiles(
  path: string,
  name: string,
  tree: SourceTree,
): Promise<UnhashedFile[]> {
  const manifest = await readJson(tree, "package.json");
  const ships = bundledIn(manifest).length > 0;
  const programs = new Set(binsOf(name, manifest).values());
  const { files } = await takeSnapshot(tree, { ...TREE_PROFILE, keepsDependencies: true });
  return [...files.values()]
    .filter((file) => ships || !file.path.startsWith("node_modules/"))
    .map((file) => ({
      path: `${path}/${file.path}`,
      bytes: file.bytes,
      executable: file.executable || programs.has(file.path),
    }));
}

/** The files of a tree, a package at a time, each checked against its pin. It runs nothing. */
export async function* unpackTree(
  packages: TreePackage[],
  access: Access,
  usesBun: boolean = false,
): AsyncGenerator<UnhashedFile> {
  const registry = new Registry(access);
  const shims = new Map<string, UnhashedFile>();
  for (const { path, name, version, integrity } of packages.filter((each) => !each.otherPlatform)) {
    const { tree } = await registry.fetch(name, version, integrity);
    yield* await packageFiles(path, name, tree);
    const bins = binsOf(name, await readJson(tree, "package.json"));
    for (const [bin, file] of path === `node_modules/${name}` ? bins : []) {
      shims.set(bin.toLowerCase(), shim(bin, `${path}/${file}`));
    }
  }
  if (usesBun) {
    shims.set("bun", BUN_SHIM);
  }
  yield* shims.values();
}
