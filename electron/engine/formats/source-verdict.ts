import type { Extension } from "../../../shared/extension.ts";
import type { Problem } from "../../../shared/failure.ts";
import type { Package } from "./package.ts";

export interface Findings {
  problems: Problem[];
  warnings: Problem[];
}

export interface PackageVerdict extends Findings {
  path: string;
  /** These two are absent where it could not be read. */
  extension?: Extension;
  digest?: string;
}

/** Its own problems and warnings are those of dalo.toml. */
export interface SourceVerdict extends Findings {
  sourceId: string;
  packages: PackageVerdict[];
}

/** Opens the package in one folder of the source that is being validated. */
export type OpenFolder = (folder: string, sourceId: string) => Promise<Package>;
