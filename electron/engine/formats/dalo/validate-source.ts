import { posix } from "node:path";
import { type Problem, Refusal } from "../../../../shared/failure.ts";
import { toProblems } from "../../base/config/fault.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { byPath } from "../../base/snapshot/snapshot.ts";
import type { TreeEntry } from "../../base/snapshot/tree.ts";
import type { Source } from "../../sources/source.ts";
import type { PackageRoot } from "../format.ts";
import { hasSupportedManifest } from "../manifests.ts";
import { packageRoot } from "../package-root.ts";
import type { Findings, OpenFolder, PackageVerdict, SourceVerdict } from "../source-verdict.ts";
import { daloManifestsIn, PLUGINS_FOLDER, SOURCE_MANIFEST } from "./layout.ts";
import { cycleProblem, type Link, PluginIndex, unresolvedRequirements } from "./links.ts";
import { assertSourceId, DaloSource } from "./source.ts";
import { type CheckedSource, parseSelected } from "./source-manifest.ts";

/** What dalo calls a source that it validates, where nothing names it. */
const UNNAMED = "validation";

function sorted(links: Link[]): Findings {
  return {
    problems: links.filter((link) => link.isRequired).map((link) => link.problem),
    warnings: links.filter((link) => !link.isRequired).map((link) => link.problem),
  };
}

/** A link is listed too, so that it is refused and not passed over. */
function pluginFolders(root: PackageRoot): Pick<TreeEntry, "path" | "type">[] {
  const links = root.list(PLUGINS_FOLDER).filter(({ type }) => type === "link");
  const folders = daloManifestsIn(root).map(({ path }) => posix.dirname(path));
  return [...links, ...folders.map((path) => ({ path, type: "folder" as const }))].sort(byPath);
}

/** What is found before the members are gathered is named from the plugin's own folder. */
function fromSourceRoot(root: PackageRoot, folder: string, problem: Problem): Problem {
  const own = root.find(`${folder}/${problem.file}`);
  return own === undefined ? problem : { ...problem, file: own.path };
}

async function readPackage(
  source: Source,
  { path, type }: Pick<TreeEntry, "path" | "type">,
  sourceId: string,
  open: OpenFolder,
): Promise<PackageVerdict> {
  if (type === "link") {
    const problem = { file: path, message: "It is a symbolic link.", fix: "Move the folder here." };
    return { path, problems: [problem], warnings: [] };
  }
  try {
    const { extension, snapshot } = await open(path, sourceId);
    return { path, extension, digest: snapshot.digest, problems: [], warnings: extension.warnings };
  } catch (error) {
    const { message, hint, code, problems } = expectedFailure(error);
    const root = packageRoot(source.tree);
    const placed = problems?.map((problem) =>
      code === "unsafe-path" ? fromSourceRoot(root, path, problem) : problem,
    );
    return { path, problems: placed ?? [{ file: path, message, fix: hint }], warnings: [] };
  }
}

function withLinks(verdict: PackageVerdict, index: PluginIndex): PackageVerdict {
  const { extension } = verdict;
  if (extension === undefined) {
    return verdict;
  }
  const { problems, warnings } = sorted(unresolvedRequirements(extension, index));
  const cycle = cycleProblem(extension, index);
  return {
    ...verdict,
    problems: cycle === undefined ? problems : [...problems, cycle],
    warnings: [...verdict.warnings, ...warnings],
  };
}

/** A selection may name another source's plugin, which cannot be looked for here. */
function selectionLinks(
  { manifest, document }: CheckedSource,
  index: PluginIndex,
  sourceId: string,
): Link[] {
  return (manifest.selection?.plugins ?? []).flatMap(({ ref, requirement }, position) => {
    const { source, selector } = parseSelected(ref);
    const isOwn = source === manifest.source?.id;
    const wording = index.whyUnresolved(isOwn ? `${sourceId}:${selector}` : ref);
    const path = ["selection", "plugins", position, "ref"];
    const isRequired = isOwn && requirement === "required";
    const problems = toProblems(document, wording ? [{ path, ...wording }] : []);
    return problems.map((problem) => ({ problem, isRequired }));
  });
}

function noPlugins(name: string): Refusal {
  const message = `${name} has a ${SOURCE_MANIFEST}, and no plugin.`;
  return new Refusal("not-found", message, "Add one, as plugins/<name>/PLUGIN.toml.");
}

/**
 * Reads every plugin of a source as an import would, and then what they say of each other.
 * Undefined for what is no source, or is also a package while no id asks for the source.
 */
export async function validateDaloSource(
  source: Source,
  givenId: string | undefined,
  open: OpenFolder,
): Promise<SourceVerdict | undefined> {
  assertSourceId(givenId);
  const root = packageRoot(source.tree);
  const isSource = daloManifestsIn(root).length > 0 || root.find(SOURCE_MANIFEST) !== undefined;
  if (source.mode === "file" || !isSource || (!givenId && hasSupportedManifest(root))) {
    return undefined;
  }
  const declared = await DaloSource.of(source.tree).manifest();
  const sourceId = givenId ?? declared?.manifest.source?.id ?? UNNAMED;
  const read: PackageVerdict[] = [];
  for (const folder of pluginFolders(root)) {
    read.push(await readPackage(source, folder, sourceId, open));
  }
  if (read.length === 0) {
    throw noPlugins(source.tree.name);
  }
  const plugins = read.flatMap(({ extension }) => extension ?? []);
  const index = new PluginIndex(plugins, sourceId);
  const packages = read.map((verdict) => withLinks(verdict, index));
  return {
    sourceId,
    packages,
    ...sorted(declared ? selectionLinks(declared, index, sourceId) : []),
  };
}
