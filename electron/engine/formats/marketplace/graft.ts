import type { JsonObject } from "../../../../shared/json-object.ts";
import { createSnapshot } from "../../base/snapshot/snapshot.ts";
import { childPath, type SourceTree, type TreeEntry } from "../../base/snapshot/tree.ts";
import { snapshotTree } from "../../sources/snapshot-tree.ts";
import { CLAUDE_MARKETPLACE } from "../manifests.ts";

/** The folder that a plugin of another repository gets beside its entry. */
export const OWN_FOLDER = "plugin";

/** `outer`, with `inner` in the place of one of its folders. */
export function grafted(outer: SourceTree, at: string, inner: SourceTree): SourceTree {
  if (at === "") {
    return inner;
  }
  const isInner = (path: string): boolean => `${path}/`.startsWith(`${at}/`);
  const within = (path: string): string => path.slice(at.length + 1);
  return {
    name: outer.name,
    entries: (folder) =>
      isInner(folder)
        ? [...inner.entries(within(folder))].map((each) => ({
            ...each,
            path: childPath(at, each.path),
          }))
        : outer.entries(folder),
    async read(files: TreeEntry[]): Promise<Uint8Array[]> {
      // One request to each, since a remote tree downloads its files side by side.
      const own = files.filter(({ path }) => isInner(path));
      const others = files.filter(({ path }) => !isInner(path));
      const ofInner = await inner.read(own.map((file) => ({ ...file, path: within(file.path) })));
      const ofOuter = await outer.read(others);
      return files.flatMap(({ path }) => (isInner(path) ? ofInner : ofOuter).shift() ?? []);
    },
  };
}

/** A marketplace of this one entry, with the plugin's files in it. The entry's pin stays out. */
export function besideItsEntry(fields: JsonObject, own: SourceTree): SourceTree {
  const plugins = [{ ...fields, source: `./${OWN_FOLDER}` }];
  const bytes = Buffer.from(`${JSON.stringify({ plugins }, null, 2)}\n`);
  const files = [CLAUDE_MARKETPLACE, `${OWN_FOLDER}/.keep`].map((path) => ({
    path,
    bytes,
    executable: false,
  }));
  return grafted(snapshotTree(own.name, createSnapshot(files)), OWN_FOLDER, own);
}
