import type { TreePackage } from "../../../../shared/packages.ts";
import { TREE_PROFILE } from "../../base/snapshot/profile.ts";
import type { UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { takeSnapshot } from "../../base/snapshot/take.ts";
import type { Access } from "../source.ts";
import { binsOf } from "./bins.ts";
import { readJson } from "./needs.ts";
import { Registry } from "./registry.ts";

/** A tree holds no links, so a script stands where npm would put one. */
function shim(name: string, target: string): UnhashedFile {
  const quoted = `'${target.replaceAll("'", "'\\''")}'`;
  const bytes = Buffer.from(`#!/bin/sh\nexec "\${0%/*}"/../../${quoted} "$@"\n`);
  return { path: `node_modules/.bin/${name}`, bytes, executable: true };
}

/** The files of a tree, a package at a time, each checked against its pin. It runs nothing. */
export async function* unpackTree(
  packages: TreePackage[],
  access: Access,
): AsyncGenerator<UnhashedFile> {
  const registry = new Registry(access);
  const shims = new Map<string, UnhashedFile>();
  for (const { path, name, version, integrity } of packages.filter((each) => !each.otherPlatform)) {
    const { tree } = await registry.fetch(name, version, integrity);
    const manifest = await readJson(tree, "package.json");
    const ships = Boolean(manifest.bundleDependencies || manifest.bundledDependencies);
    const bins = binsOf(name, manifest);
    const programs = new Set(bins.values());
    const { files } = await takeSnapshot(tree, { ...TREE_PROFILE, keepsDependencies: true });
    for (const file of files.values()) {
      if (ships || !file.path.startsWith("node_modules/")) {
        const executable = file.executable || programs.has(file.path);
        yield { path: `${path}/${file.path}`, bytes: file.bytes, executable };
      }
    }
    for (const [bin, file] of path === `node_modules/${name}` ? bins : []) {
      shims.set(bin.toLowerCase(), shim(bin, `${path}/${file}`));
    }
  }
  yield* shims.values();
}
