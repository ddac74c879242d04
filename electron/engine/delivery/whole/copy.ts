import { lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { join, posix } from "node:path";
import { ifJson } from "../../base/config/if-json.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { foldName } from "../../base/snapshot/portable-name.ts";
import { createSnapshot, type Snapshot, type UnhashedFile } from "../../base/snapshot/snapshot.ts";
import type { Package } from "../../formats/package.ts";
import { foldersAbove, packagePath } from "../../formats/paths.ts";
import type { CopyIndex } from "./copy-index-schema.ts";
import isIndex from "./copy-index-schema.ts?guard";
import { entryName } from "./names.ts";
import { isBytecode, loadTest } from "./new-files.ts";

/** No plugin has a name that starts with a dot. */
const INDEX = ".index.json";

/** What is in a copy's folder now. Paths start there. */
export interface Inspection {
  /** The delivered files. Undefined if one is gone, or a new one would be loaded. */
  delivered?: Snapshot;
  /** New files and folders that are the plugin's own. */
  data: string[];
  bytecode: string[];
}

/** Named by its content, so that an update leaves a running session its files. */
export function copyName({ digest }: { digest: string }): string {
  return digest.slice(0, 16);
}

/**
 * The plugin under its own name, which its scripts may rely on, beside an index that tells the
 * delivered files from those that appear later. The copy's digest covers the index.
 */
export function copyOf(id: string, files: UnhashedFile[], content?: Package): Snapshot {
  const root = entryName(id);
  const { commands = [], agents = [], outputStyles = [] } = content?.extension.tree?.places ?? {};
  const index: CopyIndex = {
    id,
    source: content?.snapshot.digest ?? "",
    promptPlaces: [...commands, ...agents, ...outputStyles],
    files: files.map(({ path }) => path).sort(),
  };
  return createSnapshot([
    { path: INDEX, bytes: Buffer.from(JSON.stringify(index)), executable: false },
    ...files.map((file) => ({ ...file, path: `${root}/${file.path}` })),
  ]);
}

export function readIndex(copy: string): CopyIndex | undefined {
  const index = ifJson(ifReachable(() => readFileSync(join(copy, INDEX), "utf8")) ?? "");
  if (!isIndex(index)) {
    return undefined;
  }
  const { id, files } = index as CopyIndex;
  const staysInside = [id, ...files].every((path) => packagePath(path) === path);
  return staysInside ? (index as CopyIndex) : undefined;
}

/** Other systems take two names that differ in letter case for one. */
function spelling(path: string): string {
  return process.platform === "linux" ? path : foldName(path);
}

/** Hashes every delivered byte, and looks no further into the plugin's own data than it must. */
export function inspectCopy(copy: string): Inspection {
  const index = lstatSync(copy).isDirectory() ? readIndex(copy) : undefined;
  if (index === undefined) {
    return { data: [], bytecode: [] };
  }
  const root = entryName(index.id);
  const wanted = new Set([INDEX, ...index.files.map((path) => `${root}/${path}`)]);
  const folders = new Set([...wanted].flatMap(foldersAbove));
  const known = new Set([...wanted, ...folders].map(spelling));
  const wouldLoad = loadTest(join(copy, root), index);
  const stats = (path: string): Stats | undefined => ifReachable(() => lstatSync(join(copy, path)));
  const found: Inspection = { data: [], bytecode: [] };
  // No folder is entered through a link.
  const real = [...folders].filter((folder) =>
    foldersAbove(`${folder}/`).every((each) => stats(each)?.isDirectory()),
  );
  let isSound = real.length === folders.size;
  for (const folder of real) {
    const paths = readdirSync(join(copy, folder)).map((name) => posix.join(folder, name));
    for (const path of paths.filter((each) => !known.has(spelling(each)))) {
      if (isBytecode(path)) {
        found.bytecode.push(path);
      } else if (wouldLoad(posix.relative(`/${root}`, `/${path}`))) {
        isSound = false;
      } else {
        found.data.push(path);
      }
    }
  }
  const files = [...wanted].flatMap((path): UnhashedFile[] => {
    const own = isSound ? stats(path) : undefined;
    const executable = ((own?.mode ?? 0) & 0o100) !== 0;
    return own?.isFile() ? [{ path, bytes: readFileSync(join(copy, path)), executable }] : [];
  });
  return { ...found, delivered: files.length === wanted.size ? createSnapshot(files) : undefined };
}
