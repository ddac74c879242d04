import { scanFor } from "../../../../shared/common-hints.ts";
import { Refusal, refuseProblems } from "../../../../shared/failure.ts";
import { quoteName } from "../../base/config/problem.ts";
import { manifestTooLarge } from "../../base/snapshot/limits.ts";
import { DEFAULT_PROFILE } from "../../base/snapshot/profile.ts";
import type { SourceTree, TreeEntry } from "../../base/snapshot/tree.ts";
import type { PackageRoot } from "../format.ts";
import { keeping } from "../keeping.ts";
import { CLAUDE_MARKETPLACE, hasSupportedManifest } from "../manifests.ts";
import { packageRoot } from "../package-root.ts";
import {
  definesPlugin,
  hasManifestToAddTo,
  pickedPaths,
  requireEntry,
  unpickedFolders,
} from "./entry.ts";
import { type Marketplace, parseMarketplace } from "./parse.ts";

export async function readMarketplace(root: PackageRoot, file: TreeEntry): Promise<Marketplace> {
  if (file.size > DEFAULT_PROFILE.manifestBytes) {
    throw manifestTooLarge(DEFAULT_PROFILE, file.path);
  }
  const text = await root.peek(file);
  if (text === undefined) {
    const message = "It is not a regular file of UTF-8 text.";
    const fix = "Save it as one, with the UTF-8 encoding.";
    throw refuseProblems("invalid-package", [{ file: file.path, message, fix }]);
  }
  return parseMarketplace(file.path, text);
}

function isShared({ entries }: Marketplace, folder: string): boolean {
  const users = entries.filter(({ source }) => source.type === "local" && source.folder === folder);
  return folder === "" || users.length > 1;
}

/** The marketplace file and one entry's paths. Together they are that plugin's package. */
export async function narrowToEntry(
  tree: SourceTree,
  name: string,
  pickedOnly: boolean = false,
): Promise<SourceTree> {
  const root = packageRoot(tree);
  const file = root.find(CLAUDE_MARKETPLACE);
  if (file === undefined) {
    const message = `${tree.name} has no ${CLAUDE_MARKETPLACE} to take ${quoteName(name)} from.`;
    throw new Refusal("not-found", message, scanFor("See what it holds."));
  }
  const marketplace = await readMarketplace(root, file);
  const { fields, folder } = requireEntry(marketplace, name);
  const picks = isShared(marketplace, folder) && !hasManifestToAddTo(root, folder);
  const picked = picks ? pickedPaths(fields, folder) : undefined;
  const paths = picked ?? [folder];
  const found = paths.flatMap((path) => root.find(path) ?? []);
  const usual = picked === undefined || pickedOnly ? [] : unpickedFolders(fields, folder);
  const beside = usual
    .flatMap((path) => root.find(path) ?? [])
    .filter(({ type }) => type === "folder");
  const kept = [file, ...found, ...beside].map(({ path }) => path);
  const narrowed = paths.includes("") ? tree : keeping(tree, kept);
  // Were a manifest among the paths, the installed copy would be read by that one.
  if (!definesPlugin(root, fields, folder) || hasSupportedManifest(packageRoot(narrowed))) {
    const message = `${quoteName(name)} is a package of its own, in the folder ${quoteName(folder || ".")}.`;
    throw new Refusal("not-found", message, "Import that folder, without naming an entry.");
  }
  if (narrowed !== tree && found.length === 0) {
    const message = `None of the files that the marketplace names for ${quoteName(name)} is there.`;
    throw new Refusal("not-found", message, "Ask the marketplace's owner to correct the entry.");
  }
  return narrowed;
}
