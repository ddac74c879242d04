import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { ifJson } from "../../base/config/if-json.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { createSnapshot, type Snapshot, type UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { foldersAbove } from "../../formats/paths.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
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
export function copyOf({ id, content }: Approved<Sealed>, files: UnhashedFile[]): Snapshot {
  const root = entryName(id);
  const { commands = [], agents = [], outputStyles = [] } = content.extension.tree?.places ?? {};
  const index: CopyIndex = {
    id,
    source: content.snapshot.digest,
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
  // Its paths are only compared with those on disk, and never followed.
  return isIndex(index) ? (index as CopyIndex) : undefined;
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
  const wouldLoad = loadTest(join(copy, root), index);
  const files: UnhashedFile[] = [];
  const found: Inspection = { data: [], bytecode: [] };
  let isSound = true;

  function visit(folder: string): void {
    for (const entry of readdirSync(join(copy, folder), { withFileTypes: true })) {
      const path = posix.join(folder, entry.name.normalize("NFC"));
      if (wanted.has(path) && entry.isFile()) {
        const executable = (lstatSync(join(copy, path)).mode & 0o100) !== 0;
        files.push({ path, bytes: readFileSync(join(copy, path)), executable });
      } else if (folders.has(path) && entry.isDirectory()) {
        visit(path);
      } else if (isBytecode(path)) {
        found.bytecode.push(path);
      } else if (wanted.has(path) || folders.has(path) || wouldLoad(posix.relative(root, path))) {
        isSound = false;
      } else {
        found.data.push(path);
      }
    }
  }

  visit("");
  const isWhole = isSound && files.length === wanted.size;
  return { ...found, delivered: isWhole ? createSnapshot(files) : undefined };
}
