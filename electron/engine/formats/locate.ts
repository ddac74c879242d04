import { scanFor } from "../../../shared/common-hints.ts";
import type { ExtensionKind, Placement } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { childPath, type SourceTree, subtree, type TreeEntry } from "../base/snapshot/tree.ts";
import { PLUGINS_FOLDER } from "./dalo/layout.ts";
import type { Clues, Format, PackageRoot } from "./format.ts";
import {
  BUNDLE_MANIFEST,
  CORTEX_MANIFEST,
  hasAnyManifest,
  hasMarketplace,
  isDaloSource,
} from "./manifests.ts";
import { PACKAGE_JSON } from "./node-package.ts";
import { packageRoot } from "./package-root.ts";
import { FORMATS, formatById, MODULE_FORMAT } from "./table.ts";

export interface Located {
  format: Format;
  manifest: TreeEntry;
}

export function locateByClues(
  root: PackageRoot,
  clues: Clues,
  kind?: ExtensionKind,
): Located | undefined {
  const formats = FORMATS.filter((each) => kind === undefined || each.kind === kind);
  let irregular: Located | undefined;
  for (const format of formats) {
    const manifest = format.locate(root, clues);
    // One vendor's manifest is often a link to another's.
    if (manifest?.type === "file") {
      return { format, manifest };
    }
    irregular ??= manifest && { format, manifest };
  }
  if (irregular !== undefined) {
    return irregular;
  }
  for (const format of formats) {
    const manifest = format.locateWithoutManifest?.(root, clues);
    if (manifest !== undefined) {
      return { format, manifest };
    }
  }
  return undefined;
}

export async function locatePackage(
  root: PackageRoot,
  role: Clues["role"],
  kind?: ExtensionKind,
  name?: string,
): Promise<Located | undefined> {
  async function textAt(path: string): Promise<string | undefined> {
    const manifest = kind === "skill" ? undefined : root.find(path);
    return manifest && root.peek(manifest);
  }

  const pluginJson = await textAt("plugin.json");
  const pluginToml = await textAt(CORTEX_MANIFEST);
  const packageJson = hasAnyManifest(root) ? undefined : await textAt(PACKAGE_JSON);
  const mayBeBundle = role !== "passed" && !hasAnyManifest(root);
  const manifestJson = mayBeBundle ? await textAt(BUNDLE_MANIFEST) : undefined;
  return locateByClues(
    root,
    { role, pluginJson, pluginToml, packageJson, manifestJson, name },
    kind,
  );
}

/** A module that its placement names is read as one, whatever lies beside it. */
export function locatePlaced(root: PackageRoot, placement?: Placement): Located | undefined {
  const manifest = placement?.module === undefined ? undefined : root.find(placement.module);
  return manifest && { format: formatById(MODULE_FORMAT), manifest };
}

/** The folder of one plugin of a dalo source, for an archive, whose folders no path can name. */
export function folderNamed(tree: SourceTree, folder: string, name: string): string | undefined {
  const root = packageRoot(subtree(tree, folder));
  const plugin = isDaloSource(root) ? root.find(`${PLUGINS_FOLDER}/${name}`) : undefined;
  return plugin?.type === "folder" ? childPath(folder, plugin.path) : undefined;
}

function onlyASource(name: string): Refusal {
  return new Refusal(
    "not-found",
    `${name} is a dalo source, which holds plugins and is not one itself.`,
    scanFor("Name the folder of one, plugins/<name>, or give --entry <name>. See them all."),
  );
}

function onlyAMarketplace(name: string): Refusal {
  return new Refusal(
    "not-found",
    `${name} is a marketplace, which lists plugins and is not one itself.`,
    scanFor("Scan it, and choose one of its plugins."),
  );
}

/** Why nothing was located, as exactly as the folder lets us say. */
export function nothingLocated(root: PackageRoot, name: string, kind?: ExtensionKind): Refusal {
  if (kind === undefined && hasMarketplace(root)) {
    return onlyAMarketplace(name);
  }
  if (kind === undefined && isDaloSource(root)) {
    return onlyASource(name);
  }
  const foreign = kind === "skill" ? undefined : root.find(CORTEX_MANIFEST);
  if (foreign !== undefined) {
    return new Refusal(
      "unsupported-format",
      `The ${foreign.name} in ${name} is not a Cortex manifest, nor a dalo one in a source's plugins folder.`,
      scanFor("Scan it, and import its skills one by one.", "folder"),
    );
  }
  const wanted = {
    skill: "SKILL.md",
    plugin: "plugin.json or plugin.toml",
    any: "SKILL.md, plugin.json or plugin.toml",
  };
  return new Refusal(
    "not-found",
    `No ${wanted[kind ?? "any"]} was found in ${name}.`,
    scanFor("Choose the manifest, or the folder that has it at its top. Or look deeper.", "folder"),
  );
}
