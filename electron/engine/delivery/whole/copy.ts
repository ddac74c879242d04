import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ifJson } from "../../base/config/if-json.ts";
import { ifReachable } from "../../base/files/system-error.ts";
import { createSnapshot, type Snapshot, type UnhashedFile } from "../../base/snapshot/snapshot.ts";
import type { Package } from "../../formats/package.ts";
import { packagePath } from "../../formats/paths.ts";
import type { Listing } from "../added/loaded.ts";
import type { CopyIndex } from "./copy-index-schema.ts";
import isIndex from "./copy-index-schema.ts?guard";
import { entryName } from "./names.ts";

/** No plugin has a name that starts with a dot. */
const INDEX = ".index.json";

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

/** Undefined for a folder whose index is gone or damaged. */
export function copyListing(copy: string): Listing | undefined {
  const index = readIndex(copy);
  if (index === undefined) {
    return undefined;
  }
  const inCopy = (path: string): string => `${entryName(index.id)}/${path}`;
  return {
    files: [INDEX, ...index.files.map(inCopy)],
    promptPlaces: index.promptPlaces.map(inCopy),
  };
}
