import { Refusal } from "../../../../shared/failure.ts";
import { compareText } from "../../base/snapshot/snapshot.ts";
import type { TreeEntry } from "../../base/snapshot/tree.ts";
import type { PackageRoot } from "../format.ts";

export const DALO_MANIFEST = "PLUGIN.toml";
export const SOURCE_MANIFEST = "dalo.toml";
export const PLUGINS_FOLDER = "plugins";
export const PROVENANCE_FILE = "dalo-provenance.json";

/** The manifests of the plugins of a dalo source. Cortex spells its own in lower case. */
export function daloManifestsIn(root: PackageRoot): TreeEntry[] {
  return root
    .list(PLUGINS_FOLDER)
    .flatMap(({ path }) => root.find(`${path}/${DALO_MANIFEST}`) ?? [])
    .filter(({ name }) => name === DALO_MANIFEST)
    .sort((a, b) => compareText(a.path, b.path));
}

export function needsFolder(): Refusal {
  return new Refusal(
    "needs-folder",
    `A ${DALO_MANIFEST} is read together with its folder and its source, and cannot be taken alone.`,
    "Give the path of the plugin's folder or, in the app, use Import folder.",
  );
}
