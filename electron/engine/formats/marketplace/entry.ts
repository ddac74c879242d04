import { scanFor } from "../../../../shared/common-hints.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { JsonObject } from "../../../../shared/json-object.ts";
import { quoteName } from "../../base/config/problem.ts";
import { foldName } from "../../base/snapshot/portable-name.ts";
import { childPath } from "../../base/snapshot/tree.ts";
import { type PackageRoot, rootBelow } from "../format.ts";
import { pluginId } from "../id.ts";
import { CLAUDE_MANIFEST, hasSupportedManifest, locateWithoutManifest } from "../manifests.ts";
import { innerPath } from "../vendor/paths.ts";
import { addedComponents } from "./components.ts";
import type { Marketplace, MarketplaceEntry } from "./parse.ts";

const PROMPT_FIELDS = ["skills", "commands", "agents"];
const PROGRAM_FIELDS = ["hooks", "mcpServers", "lspServers"];

export interface LocalEntry extends MarketplaceEntry {
  name: string;
  folder: string;
}

const byId = new WeakMap<Marketplace, Map<string, MarketplaceEntry[]>>();

function idKey(name: string): string {
  return foldName(pluginId(name));
}

function entriesNamed(marketplace: Marketplace, name: string): MarketplaceEntry[] {
  let index = byId.get(marketplace);
  if (index === undefined) {
    index = new Map();
    for (const entry of marketplace.entries.filter((each) => each.name !== undefined)) {
      const key = idKey(entry.name ?? "");
      const namesakes = index.get(key) ?? [];
      namesakes.push(entry);
      index.set(key, namesakes);
    }
    byId.set(marketplace, index);
  }
  return index.get(idKey(name)) ?? [];
}

/** By its id, which is all that an installed copy knows of itself. */
export function soleEntry(
  marketplace: Marketplace,
  name: string,
): (MarketplaceEntry & { name: string }) | undefined {
  const [entry, twin] = entriesNamed(marketplace, name);
  if (twin !== undefined) {
    const message = `The marketplace lists more than one plugin named ${quoteName(name)}.`;
    throw new Refusal("ambiguous-id", message, "Ask its owner to give each a name of its own.");
  }
  return entry?.name === undefined ? undefined : { ...entry, name: entry.name };
}

export function requireEntry(marketplace: Marketplace, name: string): LocalEntry {
  const entry = soleEntry(marketplace, name);
  if (entry === undefined) {
    const message = `The marketplace lists no plugin named ${quoteName(name)}.`;
    throw new Refusal("not-found", message, scanFor("See its plugins."));
  }
  const { source } = entry;
  if (source.type === "refused") {
    throw Refusal.from(source.error);
  }
  if (source.type === "elsewhere") {
    const message = `${quoteName(entry.name)} is in another repository or package.`;
    throw new Refusal("not-found", message, `Import it from ${source.url}`);
  }
  return { ...entry, folder: source.folder };
}

/**
 * The paths that an entry picks from a folder that it shares with others. Undefined when it
 * takes the whole folder, as it must if it has programs, which may need any file.
 */
export function pickedPaths(fields: JsonObject, folder: string): string[] | undefined {
  const listed = PROMPT_FIELDS.flatMap((field) => fields[field] ?? []);
  const paths = listed.flatMap((path) => (typeof path === "string" ? (innerPath(path) ?? []) : []));
  const hasPrograms = PROGRAM_FIELDS.some((field) => field in fields);
  if (paths.length === 0 || paths.includes("") || hasPrograms) {
    return undefined;
  }
  return paths.map((path) => childPath(folder, path));
}

/** The standard folders that Claude Code loads beside the paths that an entry picks. */
export function unpickedFolders(fields: JsonObject, folder: string): string[] {
  const replacesSkills = folder === "" && fields.skills !== undefined;
  const parts = PROMPT_FIELDS.filter((part) => part !== "skills" || !replacesSkills);
  return parts.map((part) => childPath(folder, part));
}

/** At the marketplace's root, a manifest hides the entry from an installed copy. */
export function hasManifestToAddTo(root: PackageRoot, folder: string): boolean {
  return folder !== "" && root.find(childPath(folder, CLAUDE_MANIFEST))?.type === "file";
}

/** Whether the entry is its plugin's only manifest or adds to one, so the folder is not enough. */
export function definesPlugin(root: PackageRoot, fields: JsonObject, folder: string): boolean {
  const own = rootBelow(root, folder);
  const adds = addedComponents(fields).length > 0;
  if (hasManifestToAddTo(root, folder)) {
    return adds;
  }
  if (hasSupportedManifest(own)) {
    return fields.strict === false && folder === "" && pickedPaths(fields, folder) !== undefined;
  }
  const hasParts = [...PROMPT_FIELDS, ...PROGRAM_FIELDS].some((field) => field in fields);
  return adds || hasParts || locateWithoutManifest(own, { role: "chosen" }) === undefined;
}
