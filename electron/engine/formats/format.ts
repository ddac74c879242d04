import type { ExtensionKind, Omission, Placement } from "../../../shared/extension.ts";
import type { FormatId } from "../../../shared/format-id.ts";
import type { CompiledProgram } from "../../../shared/program.ts";
import type { PinnedDependency } from "../../../shared/review.ts";
import type { Profile } from "../base/snapshot/profile.ts";
import type { SnapshotFile } from "../base/snapshot/snapshot.ts";
import { childPath, type SourceTree, type TreeEntry } from "../base/snapshot/tree.ts";
import type { Source } from "../sources/source.ts";
import type { Surroundings } from "../sources/surroundings.ts";
import type { Reader } from "./reader.ts";
import type { OpenFolder, SourceVerdict } from "./source-verdict.ts";

/** A folder that may hold a package, before any snapshot is taken. */
export interface PackageRoot {
  /** Looks a path up in any letter case. Never follows a link. */
  find(path: string): TreeEntry | undefined;
  /** The entries of a folder that `find` would find, or none. */
  list(folder: string): TreeEntry[];
  /** The text of a small regular file, to tell formats apart. Undefined for anything else. */
  peek(file: TreeEntry): Promise<string | undefined>;
}

/** What is known of a folder besides its listing. */
export interface Clues {
  /** Whether a scan only passed it, someone named it, or it is an installed plugin. */
  role: "passed" | "chosen" | "installed";
  /** The text of its plugin.json, a name that several formats use. */
  pluginJson?: string;
  /** Likewise, of its plugin.toml. */
  pluginToml?: string;
  /** Of its package.json, where it has no manifest. */
  packageJson?: string;
  /** Of its manifest.json, likewise. A scan does not read it. */
  manifestJson?: string;
  /** The name of the one file that was chosen, or the id of an installed plugin. */
  name?: string;
}

/** Where in its source a package was found. */
export interface Provenance {
  source: Source;
  folder: string;
  surroundings: Surroundings;
  /** The id that the user or the ledger gives the source, which overrides any of its own. */
  sourceId?: string;
}

/** What a snapshot is taken of, where that is more than the package's own folder. */
export interface Gathering {
  tree: SourceTree;
  placement?: Placement;
  /** How many folders above the package's own the tree starts. */
  levelsUp?: number;
  /** What the source declares outside the snapshot, and Plugseal does not act on. */
  omissions?: Omission[];
  /** The packages that were fetched to go with it. */
  dependencies?: PinnedDependency[];
}

export interface Format {
  id: FormatId;
  kind: ExtensionKind;
  label: string;
  profile: Profile;
  /** Where its own product keeps it in a workspace. What is found there stays there. */
  ownFolder?: string;
  /** How many extensions of this format a workspace may hold, where it has a limit of its own. */
  perWorkspace?: number;
  /** True where, in its own product, a project's hides the user's of that id even while it is off. */
  keepsItsId?: boolean;
  /** False where the manifest fixes the id. */
  canRename: boolean;
  /** True where its parts lie outside its folder, so that only the whole source can be shared. */
  isPartOfSource?: boolean;
  /** The manifest, if this folder is a package of this format. */
  locate(root: PackageRoot, clues: Clues): TreeEntry | undefined;
  /** The file that stands in for a manifest, where none was located and the format needs none. */
  locateWithoutManifest?(root: PackageRoot, clues: Clues): TreeEntry | undefined;
  /** Adds what belongs in the snapshot from outside the folder. An installed copy has it already. */
  gather?(tree: SourceTree, from: Provenance): Promise<Gathering>;
  /** Checks a source of several packages as a whole. Undefined where it is no such source. */
  validateSource?(
    source: Source,
    sourceId: string | undefined,
    open: OpenFolder,
  ): Promise<SourceVerdict | undefined>;
  /** From the manifest alone: the last build may be just what makes the package invalid. */
  programToBuild?(manifest: SnapshotFile): Promise<CompiledProgram>;
  /** Readers are heavy, and most runs of `list` need none. */
  loadReader(): Promise<Reader>;
}

/** One folder of a root, as a root. Its entries keep their longer paths. */
export function rootBelow(root: PackageRoot, folder: string): PackageRoot {
  return {
    ...root,
    find: (path) => root.find(childPath(folder, path)),
    list: (path) => root.list(childPath(folder, path)),
  };
}
