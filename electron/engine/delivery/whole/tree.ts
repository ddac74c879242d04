import type { Contribution, PluginTree } from "../../../../shared/extension.ts";
import type { JsonObject } from "../../../../shared/json-object.ts";
import { foldName } from "../../base/snapshot/portable-name.ts";
import { createSnapshot, type Snapshot, type UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { isCodePlace } from "../../formats/code-places.ts";
import { CLAUDE_MANIFEST } from "../../formats/manifests.ts";
import { pathInPlugin } from "../../formats/paths.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { awaitedBoundaries, filesLoadedWith } from "../../trust/awaited.ts";

export function jsonFile(path: string, value: unknown): UnhashedFile {
  return { path, bytes: Buffer.from(`${JSON.stringify(value, null, 2)}\n`), executable: false };
}

/** The author's files, by paths that start at the plugin's folder. */
export function authorsFiles({ content }: Approved<Sealed>): UnhashedFile[] {
  const { tree } = content.extension;
  const prefix = tree?.folder ? `${tree.folder}/` : "";
  return [...content.snapshot.files.values()]
    .filter(({ path }) => tree !== undefined && path.startsWith(prefix))
    .map((file) => ({ ...file, path: file.path.slice(prefix.length) }));
}

/** Less whatever names a path that is gone, which Claude Code reports as an error. */
function manifestOf(tree: PluginTree, files: UnhashedFile[], withheld: Contribution[]): JsonObject {
  const paths = files.map(({ path }) => `./${foldName(path)}/`);
  const isThere = (place: string): boolean =>
    paths.some((path) => path.startsWith(`${foldName(place).replace(/\/$/, "")}/`));
  const places = Object.entries(tree.places).map(([field, its]) => [field, its.filter(isThere)]);
  const inline = Object.entries(tree.inlineCommands ?? {}).filter(
    ([name, { source }]) =>
      (source === undefined || isThere(source)) &&
      !withheld.some((each) => each.kind === "command" && each.name === name),
  );
  return {
    name: tree.name,
    ...tree.about,
    ...Object.fromEntries(places),
    ...(tree.inlineCommands && { commands: Object.fromEntries(inline) }),
  };
}

/**
 * The author's files under a manifest of our own making, with no declaration that runs code and no
 * item that is `withheld`. Empty for a plugin that has no `tree`.
 */
export function inertTree(
  sealed: Approved<Sealed>,
  withheld: Contribution[] = [...awaitedBoundaries(sealed.content, sealed.record).keys()],
): Snapshot {
  const { tree } = sealed.content.extension;
  if (tree === undefined) {
    return createSnapshot([]);
  }
  const loaded = withheld.flatMap((each) => filesLoadedWith(sealed.content, each));
  const cut = new Set([...tree.cut, ...loaded].map((path) => pathInPlugin(tree, path)));
  const files = authorsFiles(sealed).filter(({ path }) => !cut.has(path) && !isCodePlace(path));
  return createSnapshot([...files, jsonFile(CLAUDE_MANIFEST, manifestOf(tree, files, withheld))]);
}
