import type { Confinement } from "./access.ts";
import type { BoundaryDeclaration, Extension, Permission, Severity } from "./extension.ts";
import type { HookPolicy } from "./hook-policy.ts";
import type { Sealing } from "./packages.ts";
import type { SignedReview } from "./team.ts";

/** Something in the content that a reviewer should look at. Never a verdict. */
export interface Finding {
  code: string;
  severity: Severity;
  /** A few words, the same for every finding of this code. */
  title: string;
  /** Why it matters, in one sentence. */
  reason: string;
  file: string;
  line?: number;
  /** The text that was matched, shortened, and with any secret masked. */
  excerpt?: string;
  /** Only on active content: its commands or settings in full, one a line. */
  exact?: string[];
}

/**
 * `loaded` by the agent, `run` by a hook, server or tool, `referred` to by such a file or by one
 * that it refers to, or the `rest`. It comes from the names in the text, so it only guides a reader.
 */
export type FileRole = "loaded" | "run" | "referred" | "rest";

export interface ReviewedFile {
  path: string;
  size: number;
  sha256: string;
  executable: boolean;
  role: FileRole;
  /** The hosts of the addresses in it. Not looked for in the `rest`. */
  hosts?: string[];
  /** Where the source has it, from the package's folder, if a symbolic link led there. */
  linkedTo?: string;
}

export type LeftOutReason =
  "link" | "special" | "git" | "dependencies" | "build" | "cache" | "origin" | "litter";

export interface LeftOut {
  path: string;
  reason: LeftOutReason;
}

export const LEFT_OUT_WORDS: Record<LeftOutReason, string> = {
  link: "symbolic link, not followed",
  special: "not a regular file",
  git: "git data",
  dependencies: "installed dependencies",
  cache: "written while the agent ran it",
  build: "the compiler's working files",
  origin: "origin record, never taken from a package",
  litter: "left behind by an operating system",
};

export interface Boundary extends Omit<BoundaryDeclaration, "declaration">, HookPolicy {
  hash: string;
  /** Whether this exact hash is approved in the workspace. */
  approved: boolean;
  /** A member's high-severity findings. With any, approving it takes a reason. */
  risks?: Finding[];
  /** For a server that runs npm packages. Where they are sealed, `hash` covers them too. */
  sealing?: Sealing;
  /** For what Plugseal can confine. */
  confinement?: Confinement;
  /** Set if the agent itself runs it, or some of it, so that Plugseal cannot confine that. */
  leftToAgent?: boolean;
}

/** One plugin of the marketplace file in the origin's folder, for a plugin with no manifest. */
interface InMarketplace {
  entry?: string;
}

/** One npm package that was fetched to go with an extension. */
export interface PinnedDependency {
  /** Where npm would put it, such as `node_modules/a/node_modules/b`. */
  path: string;
  name: string;
  version: string;
  integrity: string;
}

/** The marketplace that named a plugin of another repository or package. Updates follow it. */
export interface ListedBy<Place = Origin> {
  marketplace: Place;
  /** The marketplace file in that folder. */
  file: string;
  /** The entry's. */
  name: string;
  /** Set where the entry is part of the package, so that its bytes come from both places. */
  defines?: boolean;
}

interface Fetched extends InMarketplace {
  listedBy?: ListedBy;
  /** Only for a format whose snapshot holds its dependencies. */
  dependencies?: PinnedDependency[];
}

export interface NpmOrigin extends Fetched {
  type: "npm";
  name: string;
  /** The version, range or tag that was asked for. */
  wanted: string;
  version: string;
  /** The SHA-512 of the tarball, as npm writes it. */
  integrity: string;
  /** Where it came from on this machine. A lockfile does not say. */
  registry: string;
  /** The folder, the root being `""`. */
  path: string;
}

export interface GitOrigin extends Fetched {
  type: "git";
  /** As git takes it, and never with a password. */
  url: string;
  /** The branch, tag or commit that was asked for. Absent for the default branch. */
  ref?: string;
  commit: string;
  /** The folder, the root being `""`. */
  path: string;
  /** Set where an agent fetched the files, and this is only what its records say of them. */
  reported?: boolean;
}

export interface GitHubOrigin extends Fetched {
  type: "github";
  /** `owner/name`, as it was last called. */
  repository: string;
  /** Names can be given up and taken by someone else, and this number cannot. */
  repositoryId: number;
  /** The branch, tag or commit that was asked for. Absent for the default branch. */
  ref?: string;
  commit: string;
  /** The folder, the root being `""`. */
  path: string;
  /** A commit that was not found in the repository's own history, and may be a fork's. */
  unconfirmed?: boolean;
  archived?: boolean;
}

/** A listing of the MCP registry, from which Plugseal wrote the plugin. */
export interface ListingOrigin {
  type: "listing";
  name: string;
  version: string;
  /** Which of its forms was taken. */
  way: string;
  /** What the server is called here. */
  server: string;
}

export type Origin =
  | ({ type: "path"; path: string } & InMarketplace)
  | ({ type: "zip"; path: string; folder: string } & InMarketplace)
  | { type: "bundled"; id: string }
  | GitHubOrigin
  | NpmOrigin
  | GitOrigin
  | ListingOrigin;

/** What an installed folder says of where it came from. Anyone can write it. */
export interface ClaimedOrigin {
  repository: string;
  ref?: string;
  commit?: string;
  path?: string;
  entry?: string;
}

/** The signing key differs from the one that the user approved or trusted before. */
export interface KeyChange {
  change: "changed" | "dropped";
  previousFingerprint: string;
}

export interface FileChange {
  path: string;
  change: "added" | "removed" | "modified";
}

/** The approval that a boundary has from another version. */
export interface EarlierApproval {
  id: string;
  terms: HookPolicy;
  /** Whether it covered a server's packages. */
  sealed: boolean;
  /** What it does while this version of the boundary is not approved. Otherwise it is off. */
  meanwhile?: "runs" | "blocks";
}

/** How the reviewed bytes differ from the approved ones. */
export interface Changes {
  approvedDigest: string;
  /** False when the sealed copy is gone or damaged, so that everything counts as new. */
  comparable: boolean;
  lineEndingsOnly: boolean;
  newPermissions: Permission[];
  /** Scripts, binaries and files with an execute bit that are new or changed. */
  newExecutables: string[];
  /** The files that a hook, server or tool runs, and did not run with these bytes before. */
  newlyRun: string[];
  /** The agents that may use more tools, with those tools. Without `tools`, the limit is gone. */
  widerAgents: { name: string; tools?: string[] }[];
  /** Boundaries that are new, or whose declaration changed. */
  newBoundaries: Boundary[];
  approvedBefore: EarlierApproval[];
  newFindings: Finding[];
  files: FileChange[];
}

/** Everything that a person sees before saying yes. Lists are sorted worst first. */
export interface Review extends Omit<Extension, "boundaries"> {
  formatLabel: string;
  digest: string;
  boundaries: Boundary[];
  /** By the id of a boundary, the files of the package that its command names. */
  scripts: Record<string, string[]>;
  /** The approved guards that these bytes no longer declare, and that would end. */
  endedGuards?: string[];
  findings: Finding[];
  files: ReviewedFile[];
  leftOut: LeftOut[];
  /** Whether the key of a valid signature is trusted in the workspace. */
  publisherTrusted: boolean;
  /** The signed reviews that the workspace holds of this extension. */
  reviews?: SignedReview[];
  keyChange?: KeyChange;
  origin?: Origin;
  claimedOrigin?: ClaimedOrigin;
  /** From the approved version. For an update of what was never approved, from the installed one. */
  changes?: Changes;
  /**
   * Set on an update when the installed files were edited after they were imported: how the
   * update differs from those files, which it would replace.
   */
  localEdits?: FileChange[];
}

export type FileContent = { type: "text"; text: string } | { type: "binary"; size: number };

export interface DiffLine {
  change: "added" | "removed" | "same";
  /** Without its line feed. A carriage return stays, so that it can be shown. */
  text: string;
  oldLine?: number;
  newLine?: number;
}

export type FileDiff = { type: "text"; hunks: DiffLine[][] } | { type: "binary" };
