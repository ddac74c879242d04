import semver from "semver";
import type { NpmOrigin } from "../../../../shared/review.ts";
import { folderAbove, type SourceTree, subtree } from "../../base/snapshot/tree.ts";
import { noSuchFolder, placeOf, type Source } from "../source.ts";
import type { Registry } from "./registry.ts";

/** With a version, that one is opened, wherever the range or tag has moved since. */
export type NpmPlace = Pick<NpmOrigin, "name" | "wanted" | "path"> &
  Partial<Pick<NpmOrigin, "version" | "integrity">>;

export async function openNpm(place: NpmPlace, from: Registry): Promise<Source> {
  const { name, path } = place;
  const wanted = semver.valid(place.wanted, { loose: true }) ?? place.wanted;
  const fetched = await from.fetch(name, place.version ?? wanted, place.integrity);
  const { version, integrity, registry } = fetched;
  if (path !== "" && [...fetched.tree.entries(path)].length === 0) {
    throw noSuchFolder(path, `${name}@${version}`);
  }
  return {
    tree: subtree(fetched.tree, path),
    async above(levels: number): Promise<SourceTree | undefined> {
      const folder = folderAbove(path, levels);
      return folder === undefined ? undefined : subtree(fetched.tree, folder);
    },
    mode: "folder",
    remote: true,
    originOf: (folder): NpmOrigin => ({
      type: "npm",
      name,
      wanted,
      version,
      integrity,
      registry,
      path: placeOf(path, folder),
    }),
  };
}
