import type { Omission, Placement } from "../../../../shared/extension.ts";
import type { Fault } from "../../base/config/fault.ts";
import { checkListing } from "../../base/snapshot/take.ts";
import { type SourceTree, subtree, type TreeEntry, within } from "../../base/snapshot/tree.ts";
import type { Gathering, Provenance } from "../format.ts";
import { keeping } from "../keeping.ts";
import { packageRoot } from "../package-root.ts";
import { DALO_AGENT_PROFILE, DALO_PLUGIN_PROFILE } from "../profiles.ts";
import { checkManifest } from "./check.ts";
import { refuseFaults } from "./document.ts";
import { DALO_MANIFEST, needsFolder, PLUGINS_FOLDER, SOURCE_MANIFEST } from "./layout.ts";
import type { DaloManifest } from "./manifest-schema.ts";
import { kindsOfMembers, resolutionFaults, resolveMembers } from "./resolve.ts";
import { assertSourceId, DaloSource, readManifest } from "./source.ts";
import { parseSelected } from "./source-manifest.ts";
import type { SourceManifest } from "./source-schema.ts";

/** A plugin that lies in no `plugins` folder is a source by itself, and nothing beside it is read. */
async function sourceAround(folder: SourceTree, from: Provenance): Promise<DaloSource> {
  const isInSource = (await from.surroundings(from.folder, 1))?.name === PLUGINS_FOLDER;
  const tree = isInSource ? await from.surroundings(from.folder, 2) : undefined;
  return DaloSource.of(tree ?? within(within(folder, folder.name), PLUGINS_FOLDER));
}

function idFromFolder(name: string): string {
  return (
    name
      .match(/\w[\w.-]{0,63}/g)
      ?.join("-")
      .slice(0, 128) ?? "local"
  );
}

function selectionOf(
  { source, selection }: SourceManifest,
  { plugin }: DaloManifest,
): Placement["selected"] {
  const needs = (selection?.plugins ?? []).flatMap(({ ref, requirement }) => {
    const { source: from, selector } = parseSelected(ref);
    return from === source?.id && [plugin.name, plugin.id].includes(selector) ? requirement : [];
  });
  return needs.includes("required") ? "required" : needs[0];
}

function catalogOmissions({ catalog = [] }: SourceManifest): Omission[] {
  const reason = "Catalogs are not fetched. Import their skills from their own repositories.";
  return catalog.map(({ id }) => ({ part: `catalog ${id}`, file: SOURCE_MANIFEST, reason }));
}

function selectionOmissions({ source, selection }: SourceManifest): Omission[] {
  const reason = `It names another source than ${source?.id}, so it selects nothing here.`;
  return (selection?.plugins ?? [])
    .filter(({ ref }) => parseSelected(ref).source !== source?.id)
    .map(({ ref }) => ({ part: `selection of ${ref}`, file: SOURCE_MANIFEST, reason }));
}

async function stableIdFaults(source: DaloSource, { plugin }: DaloManifest): Promise<Fault[]> {
  const holders = plugin.id === undefined ? [] : await source.holdersOf(plugin.id);
  const message = `Several plugins have this id: ${holders.slice(0, 5).join(", ")}.`;
  const fix = "Give each an id of its own.";
  return holders.length > 1 ? [{ path: ["plugin", "id"], message, fix }] : [];
}

/** The plugin's folder and its members, by their paths in the source. */
export async function gatherDalo(folder: SourceTree, from: Provenance): Promise<Gathering> {
  if (from.source.mode === "file") {
    throw needsFolder();
  }
  assertSourceId(from.sourceId);
  checkListing(folder, DALO_PLUGIN_PROFILE);
  const root = `${PLUGINS_FOLDER}/${folder.name}`;
  const entry = packageRoot(folder).find(DALO_MANIFEST) as TreeEntry;
  const { bytes } = await readManifest(folder, entry);
  const file = { path: `${root}/${entry.name}`, bytes };
  const { manifest, document } = checkManifest(file, folder.name);

  const source = await sourceAround(folder, from);
  const declared = (await source.manifest())?.manifest ?? {};
  const sourceId = from.sourceId ?? declared.source?.id ?? idFromFolder(source.tree.name);
  const assets = await Promise.all(kindsOfMembers(manifest).map((kind) => source.assets(kind)));
  const resolution = resolveMembers(manifest, assets.flat(), sourceId);
  refuseFaults(document, [
    ...(await stableIdFaults(source, manifest)),
    ...resolutionFaults(resolution),
  ]);

  const members = resolution.found.map(({ asset }) => asset);
  for (const { path } of members.filter(({ kind }) => kind === "agent")) {
    checkListing(subtree(source.tree, path), DALO_AGENT_PROFILE);
  }
  return {
    tree: keeping(source.tree, [root, ...members.map(({ path }) => path)]),
    placement: { sourceId, selected: selectionOf(declared, manifest) },
    levelsUp: 2,
    omissions: [...catalogOmissions(declared), ...selectionOmissions(declared)],
  };
}
