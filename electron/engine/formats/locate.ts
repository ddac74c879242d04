import type { ExtensionKind, Placement } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { tooManyEntries } from "../snapshot/limits.ts";
import { foldName } from "../snapshot/portable-name.ts";
import { DEFAULT_PROFILE } from "../snapshot/profile.ts";
import { textOf } from "../snapshot/text.ts";
import type { SourceTree, TreeEntry } from "../snapshot/tree.ts";
import { PACKAGE_JSON } from "./codework/names.ts";
import type { Clues, Format, PackageRoot } from "./format.ts";
import {
  CORTEX_MANIFEST,
  hasAnyManifest,
  hasMarketplace,
  UNSUPPORTED_MANIFESTS,
} from "./manifests.ts";
import { FORMATS, formatById } from "./table.ts";

export interface Located {
  format: Format;
  manifest: TreeEntry;
}

function listByName(tree: SourceTree, folder: string, limit: number): Map<string, TreeEntry> {
  const listing = new Map<string, TreeEntry>();
  for (const entry of tree.entries(folder)) {
    // One more than the limit, for the origin file that a snapshot does not count.
    if (listing.size > limit) {
      throw tooManyEntries(DEFAULT_PROFILE);
    }
    listing.set(foldName(entry.name), entry);
  }
  return listing;
}

/** Gives up on a folder of more than `limit` entries, which no package could have. */
export function packageRoot(
  tree: SourceTree,
  limit: number = DEFAULT_PROFILE.entries,
): PackageRoot {
  const listings = new Map<string, Map<string, TreeEntry>>();

  function listingOf(folder: string): Map<string, TreeEntry> {
    const listing = listings.get(folder) ?? listByName(tree, folder, limit);
    listings.set(folder, listing);
    return listing;
  }

  function findIn(folder: string, [name = "", ...below]: string[]): TreeEntry | undefined {
    const entry = listingOf(folder).get(foldName(name));
    if (below.length === 0) {
      return entry;
    }
    return entry?.type === "folder" ? findIn(entry.path, below) : undefined;
  }

  function find(path: string): TreeEntry | undefined {
    return findIn("", path.split("/"));
  }

  function list(path: string): TreeEntry[] {
    const folder = find(path);
    return folder?.type === "folder" ? [...listingOf(folder.path).values()] : [];
  }

  async function peek(file: TreeEntry): Promise<string | undefined> {
    if (file.type !== "file" || file.size > DEFAULT_PROFILE.manifestBytes) {
      return undefined;
    }
    const [bytes] = await tree.read([file]);
    return bytes && textOf(bytes);
  }

  return { find, list, peek };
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
  return locateByClues(root, { role, pluginJson, pluginToml, packageJson, name }, kind);
}

/** A module that its placement names is read as one, whatever lies beside it. */
export function locatePlaced(root: PackageRoot, placement?: Placement): Located | undefined {
  const manifest = placement?.module === undefined ? undefined : root.find(placement.module);
  return manifest && { format: formatById("codework"), manifest };
}

function onlyAMarketplace(name: string): Refusal {
  return new Refusal(
    "not-found",
    `${name} is a marketplace, which lists plugins and is not one itself.`,
    "Scan it, with `plugseal scan <source>`, and choose one of its plugins.",
  );
}

/** Why nothing was located, as exactly as the folder lets us say. */
export function nothingLocated(root: PackageRoot, name: string, kind?: ExtensionKind): Refusal {
  if (kind === undefined && hasMarketplace(root)) {
    return onlyAMarketplace(name);
  }
  for (const [path, what] of Object.entries(UNSUPPORTED_MANIFESTS)) {
    if (root.find(path) !== undefined) {
      return new Refusal(
        "unsupported-format",
        `${name} is ${what} (${path}), a format that Plugseal does not read.`,
        "Import its skills one by one. `plugseal scan <folder>` lists them.",
      );
    }
  }
  const foreign = kind === "skill" ? undefined : root.find(CORTEX_MANIFEST);
  if (foreign !== undefined) {
    return new Refusal(
      "unsupported-format",
      `The ${foreign.name} in ${name} is not a Cortex manifest, and Plugseal does not read its format.`,
      "Import its skills one by one. `plugseal scan <folder>` lists them.",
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
    "Choose the manifest, or the folder that has it at its top. `plugseal scan <folder>` lists what lies deeper.",
  );
}
