import type { ExtensionKind, ExtensionRef } from "./extension.ts";
import type { Failure } from "./failure.ts";
import type { FormatId } from "./format-id.ts";
import type { Origin } from "./review.ts";

/** Something that a scan found. Being listed says nothing about whether it can be imported. */
export interface Candidate {
  /** The folder, relative to the source, or `.`. With `source`, the folder in that repository. */
  path: string;
  kind: ExtensionKind;
  format: FormatId;
  name?: string;
  description?: string;
  /** Known when the scan has read it, as a local one does. */
  digest?: string;
  /** The plugin to take from the marketplace file in `path`, since its folder alone is not all of it. */
  entry?: string;
  /** For a marketplace entry that lives in another repository: the source to import it from. */
  source?: string;
  /** With `source`: the marketplace's folder, or `.`. The `name` is its entry there. */
  listedIn?: string;
  /** What its marketplace entry declares, and an import will not apply. */
  note?: string;
  error?: Failure;
}

export interface Scan {
  /** Names this scan when one of its candidates is selected. */
  token: string;
  origin: Origin;
  candidates: Candidate[];
}

export interface Repository {
  /** `owner/name`. */
  name: string;
  description?: string;
  stars: number;
  pushedAt?: string;
  license?: string;
  archived: boolean;
  fork: boolean;
}

export interface RepositorySearch {
  total: number;
  repositories: Repository[];
}

export interface Progress {
  step: "resolving" | "listing" | "downloading";
  /** Files, while downloading. */
  done?: number;
  total?: number;
}

/** Ships with Plugseal, and is imported and reviewed like anything else, as `bundled:<id>`. */
export interface BundledItem extends ExtensionRef {
  format: FormatId;
  name: string;
  description: string;
}

/** Ships with Plugseal, and needs no import or approval. */
export interface BuiltInSkill {
  /** `builtin:<name>`. */
  id: string;
  name: string;
  description: string;
  instructions: string;
  examples: string[];
}

export interface Catalogue {
  builtIn: BuiltInSkill[];
  bundled: BundledItem[];
}

export interface UpdateCheck extends ExtensionRef {
  /** `unknown`: the check failed, and `error` says why. `pinned`: its origin is a fixed commit or version. */
  status: "current" | "outdated" | "pinned" | "no-origin" | "unknown";
  origin?: Origin;
  /** The digest of the update. */
  latestDigest?: string;
  error?: Failure;
}
