import { foldName } from "../base/snapshot/portable-name.ts";
import { compareText, type Snapshot } from "../base/snapshot/snapshot.ts";
import type { TreeEntry } from "../base/snapshot/tree.ts";
import { DALO_MANIFEST, daloManifestsIn } from "./dalo/layout.ts";
import type { Clues, PackageRoot } from "./format.ts";

export const CLAUDE_MANIFEST = ".claude-plugin/plugin.json";
export const CODEX_MANIFEST = ".codex-plugin/plugin.json";
export const CURSOR_MANIFEST = ".cursor-plugin/plugin.json";
export const GEMINI_MANIFEST = "gemini-extension.json";
export const BUNDLE_MANIFEST = "manifest.json";
export const CORTEX_MANIFEST = "plugin.toml";
export const CLAUDE_MARKETPLACE = ".claude-plugin/marketplace.json";
export const CODEX_MARKETPLACE = ".agents/plugins/marketplace.json";

const SUPPORTED_MANIFESTS = ["plugin.json", "SKILL.md", CLAUDE_MANIFEST, CODEX_MANIFEST];
const MANIFESTS = [...SUPPORTED_MANIFESTS, CORTEX_MANIFEST, CURSOR_MANIFEST, GEMINI_MANIFEST];

const MANIFEST_FOLDER = /(?:^|\/)(?:\.[a-z]+-plugin|\.github\/plugin)$/i;
const AGENT_PLUGINS_SCHEMA = /"\$schema"\s*:\s*"https?:(?:\\?\/){2}agent-plugins\.org\\?\//;
const BUNDLE_KEY = /"(?:mcp_config|entry_point)"\s*:/;
const SCHEMA_VERSION_KEY = /^[ \t]*["']?schema_version["']?[ \t]*=/m;
const ID_KEY = /^[ \t]*["']?id["']?[ \t]*=/m;
const TABLE_HEADER = /^[ \t]*\[/m;
const PLUGIN_TABLE = /^[ \t]*(?:\[[ \t]*)?["']?plugin["']?[ \t]*[\].=]/m;

function hasAny(root: PackageRoot, paths: string[]): boolean {
  return paths.some((path) => root.find(path) !== undefined);
}

export function hasSupportedManifest(root: PackageRoot): boolean {
  return hasAny(root, SUPPORTED_MANIFESTS);
}

export function hasMarketplace(root: PackageRoot): boolean {
  return hasAny(root, [CLAUDE_MARKETPLACE, CODEX_MARKETPLACE]);
}

/** A marketplace may list folders of any format, and is read first. */
export function isDaloSource(root: PackageRoot): boolean {
  return !hasMarketplace(root) && daloManifestsIn(root).length > 0;
}

export function hasAnyManifest(root: PackageRoot): boolean {
  return hasAny(root, MANIFESTS) || hasMarketplace(root) || isDaloSource(root);
}

export function isMarketplaceFile(path: string): boolean {
  return [CLAUDE_MARKETPLACE, CODEX_MARKETPLACE].includes(foldName(path));
}

/** Such as `.claude-plugin`, whose manifest describes the folder above it. */
export function isManifestFolder(path: string): boolean {
  return MANIFEST_FOLDER.test(path);
}

export function otherManifests(snapshot: Snapshot, manifestPath: string): string[] {
  const known = new Set(MANIFESTS.map(foldName));
  const paths = [...snapshot.files.keys()];
  return paths.filter((path) => path !== manifestPath && known.has(foldName(path)));
}

export function locateAgentPlugins(root: PackageRoot, clues: Clues): TreeEntry | undefined {
  return AGENT_PLUGINS_SCHEMA.test(clues.pluginJson ?? "") ? root.find("plugin.json") : undefined;
}

/** Beside another manifest, a plugin.json has to say that it is CodeAgent's. */
export function locateCodeAgent(root: PackageRoot, clues: Clues): TreeEntry | undefined {
  if (locateAgentPlugins(root, clues) !== undefined) {
    return undefined;
  }
  const isAlone = !hasAny(root, ["SKILL.md", CLAUDE_MANIFEST, CODEX_MANIFEST, CORTEX_MANIFEST]);
  const isDeclared = clues.pluginJson?.includes('"manifestVersion"');
  return isAlone || isDeclared ? root.find("plugin.json") : undefined;
}

/** Several products use the name. A broken file is still located for whoever chose its folder. */
export function locateCortex(root: PackageRoot, clues: Clues): TreeEntry | undefined {
  const manifest = root.find(CORTEX_MANIFEST);
  if (clues.pluginToml === undefined) {
    return manifest?.name === CORTEX_MANIFEST ? manifest : undefined;
  }
  const [topLevel = ""] = clues.pluginToml.split(TABLE_HEADER, 1);
  const isSpeltAsDalo = manifest?.name === DALO_MANIFEST && !ID_KEY.test(clues.pluginToml);
  if (isSpeltAsDalo || SCHEMA_VERSION_KEY.test(topLevel)) {
    return undefined;
  }
  return clues.role !== "passed" || PLUGIN_TABLE.test(clues.pluginToml) ? manifest : undefined;
}

/** An installed copy has the shape of a source with one plugin. Cortex has had first choice. */
export function locateDalo(root: PackageRoot, clues: Clues): TreeEntry | undefined {
  if (clues.role === "installed") {
    const [manifest, ...others] = isDaloSource(root) ? daloManifestsIn(root) : [];
    return others.length === 0 ? manifest : undefined;
  }
  const manifest = root.find(DALO_MANIFEST);
  return manifest?.name === DALO_MANIFEST ? manifest : undefined;
}

/** Many packages carry these beside another manifest or a marketplace, which then reads them. */
export function locateIfAlone(root: PackageRoot, manifest: string): TreeEntry | undefined {
  const found = root.find(manifest);
  return found && !hasSupportedManifest(root) && !hasMarketplace(root) && !isDaloSource(root)
    ? found
    : undefined;
}

function firstFile(entries: (TreeEntry | undefined)[]): TreeEntry | undefined {
  return entries.find((entry) => entry?.type === "file");
}

function firstPrompt(root: PackageRoot): TreeEntry | undefined {
  const sorted = (folder: string): TreeEntry[] =>
    root.list(folder).sort((a, b) => compareText(a.name, b.name));
  const skills = sorted("skills").map(({ name }) => root.find(`skills/${name}/SKILL.md`));
  const others = [...sorted("commands"), ...sorted("agents")];
  return firstFile([...skills, ...others.filter(({ name }) => /(?<!^readme)\.md$/i.test(name))]);
}

/** A Claude Code plugin needs no manifest. This is the file that stands in for one. */
export function locateWithoutManifest(root: PackageRoot, clues: Clues): TreeEntry | undefined {
  if (hasMarketplace(root)) {
    return clues.role === "installed" ? root.find(CLAUDE_MARKETPLACE) : undefined;
  }
  if (hasAnyManifest(root)) {
    return undefined;
  }
  const configuration = firstFile([root.find(".mcp.json"), root.find("hooks/hooks.json")]);
  // Any repository may have a `skills` or `agents` folder, so a scan takes none for a plugin.
  return configuration ?? (clues.role === "passed" ? undefined : firstPrompt(root));
}

/** Much else has a manifest.json. A plugin that also has a bundle's stays a plugin until it is packed. */
export function locateBundle(root: PackageRoot, clues: Clues): TreeEntry | undefined {
  if (!BUNDLE_KEY.test(clues.manifestJson ?? "")) {
    return undefined;
  }
  const isPlugin = locateWithoutManifest(root, clues) !== undefined;
  return isPlugin && !hasAny(root, ["node_modules"]) ? undefined : root.find(BUNDLE_MANIFEST);
}
