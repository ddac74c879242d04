import type { Candidate } from "../../../../shared/discovery.ts";
import type { Failure } from "../../../../shared/failure.ts";
import type { FormatId } from "../../../../shared/format-id.ts";
import { quoteName } from "../../base/config/problem.ts";
import { type PackageRoot, rootBelow } from "../format.ts";
import { hasSupportedManifest, locateWithoutManifest } from "../manifests.ts";
import type { Package } from "../package.ts";
import { addedComponents, declaredComponents } from "./components.ts";
import { definesPlugin } from "./entry.ts";
import type { MarketplaceEntry } from "./parse.ts";

/** What one entry of a marketplace adds to a scan. Folders are relative to the marketplace's. */
export type Listing = Pick<Candidate, "name" | "description" | "note"> &
  (
    | { type: "folder" | "entry"; folder: string }
    | { type: "elsewhere"; folder: string; source: string }
    | { type: "unusable"; folder: string; error: Failure }
  );

function entryFault(message: string): Failure {
  return { code: "not-found", message, hint: "Ask the marketplace's owner to correct the entry." };
}

export function notApplied(components: string[], instead: string): Pick<Listing, "note"> {
  const note = `The marketplace entry's own definition (${components.join(", ")}) is not applied: ${instead}.`;
  return components.length === 0 ? {} : { note };
}

export function withNote(opened: Package, note: string | undefined): Package {
  if (note === undefined) {
    return opened;
  }
  const { extension } = opened;
  const fix = "Check that the contributions include what you need.";
  const warnings = [...extension.warnings, { file: extension.manifestPath, message: note, fix }];
  return { ...opened, extension: { ...extension, warnings } };
}

export function listingOf(root: PackageRoot, format: FormatId, entry: MarketplaceEntry): Listing {
  const { name, description, source, fields } = entry;
  const said = { name, description };
  if (source.type === "refused") {
    return { ...said, type: "unusable", folder: "", error: source.error };
  }
  if (source.type === "elsewhere") {
    const unapplied = format === "claude" && name !== undefined ? [] : declaredComponents(fields);
    const note = notApplied(unapplied, "only its files are read");
    return { ...said, ...note, type: "elsewhere", folder: source.folder, source: source.url };
  }
  const found = source.folder === "" ? { type: "folder", path: "" } : root.find(source.folder);
  if (found?.type !== "folder") {
    const error = entryFault(`There is no folder ${quoteName(source.folder)}.`);
    return { ...said, type: "unusable", folder: source.folder, error };
  }
  const folder = found.path;
  if (format === "claude" && name !== undefined && definesPlugin(root, fields, folder)) {
    return { ...said, type: "entry", folder };
  }
  const own = rootBelow(root, folder);
  if (hasSupportedManifest(own) || locateWithoutManifest(own, { role: "chosen" })) {
    const note = notApplied(addedComponents(fields), "only the folder is read");
    return { ...said, ...note, type: "folder", folder };
  }
  const nameless = name === undefined ? ", and the entry has no name" : "";
  const error = entryFault(`The folder ${quoteName(folder || ".")} has no manifest${nameless}.`);
  return { ...said, type: "unusable", folder, error };
}
