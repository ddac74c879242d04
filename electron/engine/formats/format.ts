import type { ExtensionKind, FormatId } from "../../../shared/extension.ts";
import type { Profile } from "../snapshot/profile.ts";
import type { TreeEntry } from "../snapshot/tree.ts";
import type { Reader } from "./reader.ts";

/** A folder that may hold a package, before any snapshot is taken. */
export interface PackageRoot {
  /** Looks a path up in any letter case. Never follows a link. */
  find(path: string): TreeEntry | undefined;
  /** The text of a small regular file, to tell formats apart. Undefined for anything else. */
  peek(file: TreeEntry): Promise<string | undefined>;
}

export interface Format {
  id: FormatId;
  kind: ExtensionKind;
  label: string;
  profile: Profile;
  /** How many extensions of this format a workspace may hold, where it has a limit of its own. */
  perWorkspace?: number;
  /** False where the manifest fixes the id. */
  canRename: boolean;
  /** The manifest, if this folder is a package of this format. */
  locate(root: PackageRoot): Promise<TreeEntry | undefined>;
  /** Readers are heavy, and most runs of `list` need none. */
  loadReader(): Promise<Reader>;
}
