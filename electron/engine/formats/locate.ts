import type { ExtensionKind } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { tooManyEntries } from "../snapshot/limits.ts";
import { foldName } from "../snapshot/portable-name.ts";
import { DEFAULT_PROFILE } from "../snapshot/profile.ts";
import { textOf } from "../snapshot/text.ts";
import type { SourceTree, TreeEntry } from "../snapshot/tree.ts";
import type { Format, PackageRoot } from "./format.ts";
import { FORMATS } from "./table.ts";

const FOREIGN_MANIFESTS: Record<string, string> = {
  ".claude-plugin/plugin.json": "a Claude Code plugin",
  ".codex-plugin/plugin.json": "a Codex plugin",
  ".cursor-plugin/plugin.json": "a Cursor plugin",
  "gemini-extension.json": "a Gemini CLI extension",
};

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

  function findIn(folder: string, [name = "", ...below]: string[]): TreeEntry | undefined {
    const listing = listings.get(folder) ?? listByName(tree, folder, limit);
    listings.set(folder, listing);
    const entry = listing.get(foldName(name));
    if (below.length === 0) {
      return entry;
    }
    return entry?.type === "folder" ? findIn(entry.path, below) : undefined;
  }

  async function peek(file: TreeEntry): Promise<string | undefined> {
    if (file.type !== "file" || file.size > DEFAULT_PROFILE.manifestBytes) {
      return undefined;
    }
    const [bytes] = await tree.read([file]);
    return bytes && textOf(bytes);
  }

  return { find: (path) => findIn("", path.split("/")), peek };
}

export async function locatePackage(
  root: PackageRoot,
  kind?: ExtensionKind,
): Promise<Located | undefined> {
  for (const format of FORMATS.filter((each) => kind === undefined || each.kind === kind)) {
    const manifest = await format.locate(root);
    if (manifest !== undefined) {
      return { format, manifest };
    }
  }
  return undefined;
}

/** Why nothing was located, as exactly as the folder lets us say. */
export function nothingLocated(root: PackageRoot, name: string, kind?: ExtensionKind): Refusal {
  for (const [path, what] of Object.entries(FOREIGN_MANIFESTS)) {
    if (root.find(path) !== undefined) {
      return new Refusal(
        "unsupported-format",
        `${name} is ${what} (${path}), a format that Plugseal does not read.`,
        "Import its skills one by one. `plugseal scan <folder>` lists them.",
      );
    }
  }
  const wanted = { skill: "SKILL.md", plugin: "plugin.json", any: "SKILL.md or plugin.json" };
  return new Refusal(
    "not-found",
    `No ${wanted[kind ?? "any"]} was found in ${name}.`,
    "Choose the manifest, or the folder that has it at its top. `plugseal scan <folder>` lists what lies deeper.",
  );
}
