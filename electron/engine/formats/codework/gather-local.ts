import { lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, posix, resolve, sep } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { isInside } from "../../base/files/inside.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { tooLarge, tooManyFiles } from "../../base/snapshot/limits.ts";
import { textOf } from "../../base/snapshot/text.ts";
import type { SourceTree } from "../../base/snapshot/tree.ts";
import { fileTree } from "../../sources/folder-tree.ts";
import { openLocal } from "../../sources/local.ts";
import { isScript, PACKAGE_JSON } from "../node-package.ts";
import { CODEWORK_PROFILE } from "../profiles.ts";
import { followImports, type ImportGraph, loadLexer } from "./imports.ts";
import { installedPackages, type Need } from "./installed-packages.ts";
import { type Mount, mountedTree } from "./mounted-tree.ts";
import { type Files, packageJsonAt, resolveEntry } from "./resolve.ts";

export interface Gathered {
  tree: SourceTree;
  /** The script, or the package.json that names it. */
  module: string;
  /** What to watch on the disk: its own files and folder, and the manifest of each package. */
  paths: string[];
}

function slashed(path: string): string {
  return path.replaceAll(sep, "/");
}

/** Whether it is a regular file, with no link on the way to it. */
function isPlainFile(path: string): boolean {
  const isPlain = (): boolean =>
    lstatSync(path).isFile() && realpathSync.native(path) === resolve(path);
  return ifReachable(isPlain) ?? false;
}

/** An import reaches only scripts and JSON, and no more of them than a snapshot can hold. */
function diskFiles(): Files {
  let reads = 0;
  let bytes = 0;
  const isFile = (path: string): boolean =>
    (isScript(path) || path.endsWith(".json")) && isPlainFile(path);
  return {
    isFile,
    textOf(path: string): string | undefined {
      if (!isFile(path)) {
        return undefined;
      }
      reads += 1;
      bytes += statSync(path).size;
      if (reads > CODEWORK_PROFILE.files) {
        throw tooManyFiles(CODEWORK_PROFILE);
      }
      if (bytes > CODEWORK_PROFILE.totalBytes) {
        throw tooLarge(CODEWORK_PROFILE, path);
      }
      return textOf(readFileSync(path));
    },
  };
}

function commonFolder(start: string, paths: string[]): string {
  const holdsAll = paths.every((path) => isInside(start, path));
  return holdsAll ? start : commonFolder(posix.dirname(start), paths);
}

function needsOf(graph: ImportGraph, root: string): Need[] {
  return graph.imports.flatMap((each) => {
    const onDisk = posix.dirname(each.from);
    const inSnapshot = posix.relative(root, onDisk) || ".";
    return each.type === "package" ? [{ name: each.name, onDisk, inSnapshot }] : [];
  });
}

function notAModule(path: string): Refusal {
  return new Refusal(
    "unsupported-format",
    `${path} is not a JavaScript or TypeScript file, or a folder.`,
    "Name a .js, .mjs, .cjs, .ts, .mts or .cts file, or a package's folder.",
  );
}

/**
 * A script or a package's folder, with the files that it imports from outside and the installed
 * packages that they name. The tree starts at the folder that holds all of its own files.
 */
export async function gatherLocal(given: string): Promise<Gathered> {
  await loadLexer();
  const path = slashed(realpathSync.native(given));
  const files = diskFiles();
  const folder = statSync(path).isDirectory() ? path : undefined;
  if (folder === undefined && !(isScript(path) && files.isFile(path))) {
    throw notAModule(given);
  }
  const entry = folder === undefined ? path : resolveEntry(files, folder);
  const graph = followImports(files, [entry], folder);
  const loose = [...graph.files].filter((file) => folder === undefined || !isInside(folder, file));
  const root = commonFolder(folder ?? posix.dirname(path), loose);
  const placeOf = (each: string): string => posix.relative(root, each);

  const json = folder === undefined ? undefined : packageJsonAt(files, folder);
  const declared = (json?.needs ?? []).map((name) => {
    return { name, onDisk: path, inSnapshot: placeOf(path) || "." };
  });
  const packages = installedPackages([...declared, ...needsOf(graph, root)]);
  const folders = folder === undefined ? [...packages] : [[placeOf(folder), folder], ...packages];
  const mounts: Mount[] = [
    ...loose.map((file) => ({ at: placeOf(dirname(file)), tree: fileTree(file) })),
    ...folders.map(([at = "", onDisk = ""]) => ({ at, tree: openLocal(onDisk).tree })),
  ];
  const manifests = [...packages.values()].map((each) => join(each, PACKAGE_JSON));
  return {
    tree: mountedTree(basename(folder ?? dirname(path)), mounts),
    module: placeOf(json === undefined ? entry : slashed(join(path, PACKAGE_JSON))),
    paths: [path, ...loose, ...manifests].map((each) => resolve(each)),
  };
}
