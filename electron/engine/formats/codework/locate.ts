import type { TreeEntry } from "../../base/snapshot/tree.ts";
import type { Clues, PackageRoot } from "../format.ts";
import { hasAnyManifest } from "../manifests.ts";
import { isScript, PACKAGE_JSON, parsePackageJson, SCRIPT_ENDINGS } from "../node-package.ts";
import { SDK } from "./names.ts";

/** Most packages are no plugins. One that is depends on the SDK, or says so in a keyword. */
export function locateCodeWork(root: PackageRoot, clues: Clues): TreeEntry | undefined {
  const json = parsePackageJson(clues.packageJson);
  const names = [...(json?.needs ?? []), ...(json?.devDependencies ?? [])];
  const isPlugin = names.includes(SDK) || json?.keywords.includes("codework-plugin");
  return isPlugin ? root.find(PACKAGE_JSON) : undefined;
}

function scriptNamed(root: PackageRoot, name: string): TreeEntry | undefined {
  const names = isScript(name) ? [name] : SCRIPT_ENDINGS.map((ending) => `${name}${ending}`);
  return names.map((each) => root.find(each)).find((entry) => entry?.type === "file");
}

/** Any package or script may be a plugin, so one is taken for that only when someone names it. */
export function locateModule(root: PackageRoot, clues: Clues): TreeEntry | undefined {
  if (clues.role === "passed" || hasAnyManifest(root)) {
    return undefined;
  }
  const json = parsePackageJson(clues.packageJson);
  const index = scriptNamed(root, "index");
  const mayHaveEntry = json === undefined || (json.exports ?? json.main ?? index) !== undefined;
  const manifest = mayHaveEntry ? root.find(PACKAGE_JSON) : undefined;
  return (
    manifest ?? index ?? (clues.name === undefined ? undefined : scriptNamed(root, clues.name))
  );
}
