import type { Progress } from "../../../shared/discovery.ts";
import { Refusal } from "../../../shared/failure.ts";
import type { Address } from "../../../shared/origin.ts";
import type { LeftOut, Origin, PinnedDependency } from "../../../shared/review.ts";
import type { Profile } from "../base/snapshot/profile.ts";
import type { UnhashedFile } from "../base/snapshot/snapshot.ts";
import { childPath, type SourceTree } from "../base/snapshot/tree.ts";

export interface DependencyRequest {
  /** Packages that the host supplies. Neither they nor what only they need is fetched. */
  skip?: readonly string[];
  /** The limits for all the dependencies together. */
  profile?: Profile;
}

/** What `npm install --omit=dev` would put beside a package. Paths start with `node_modules/`. */
export interface Dependencies {
  files: UnhashedFile[];
  leftOut: LeftOut[];
  /** They belong in the origin's `dependencies`, which is how a lockfile gets these bytes again. */
  pins: PinnedDependency[];
}

/** A place that packages come from, opened for listing and reading. */
export interface Source {
  tree: SourceTree;
  mode: "file" | "folder";
  /** Reading costs a download, so a scan lists packages without reading them. */
  remote?: boolean;
  /** The tree that starts some folders higher, where a source was opened below its real root. */
  above?(levels: number): Promise<SourceTree | undefined>;
  /** Where a source holds more than its repository tracks: the tracked part, above a folder. */
  tracked?(folder: string, levels: number): Promise<SourceTree | undefined>;
  /** The origin of the package in a folder of the tree, the root being `""`. */
  originOf(folder: string): Origin;
  /** Fetches what the package.json in a folder needs at run time. A local source fetches nothing. */
  dependenciesOf?(folder: string, request?: DependencyRequest): Promise<Dependencies>;
}

export function noSuchFolder(path: string, place: string): Refusal {
  const hint = "Check its spelling, or scan the whole source to see what it holds.";
  return new Refusal("not-found", `${place} has no folder ${path}.`, hint);
}

/** A folder of a source whose root is itself a folder of a repository or a package. */
export function placeOf(root: string, folder: string): string {
  return folder === "" ? root : childPath(root, folder);
}

/** How to reach the network. A source keeps this object, and consults it afresh for each read. */
export interface Access {
  /** Refuses an address that the managed policy rules out, before anything is asked of it. */
  assertMayFetch(address: Address): void;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Only ever one that the user gave for this purpose. */
  gitHubToken?: string;
  /** The system's proxy for a URL, as a URL. Without it, `HTTPS_PROXY` and its kin decide. */
  proxyFor?: (url: string) => Promise<string | undefined>;
}
