import type { Candidate } from "../../../shared/discovery.ts";
import type { Located } from "./locate.ts";

/** A candidate before it is read. Its `folder` is in the source, the root being `""`. */
export interface Found extends Omit<Candidate, "path" | "digest"> {
  folder: string;
}

/** What has been found in a source so far. */
export interface Survey {
  /** By folder. */
  packages: Map<string, Found>;
  /** What only a marketplace knows of, by what makes it distinct. */
  listed: Map<string, Found>;
}

export function displayPath(folder: string): string {
  return folder === "" ? "." : folder;
}

export function foundAs(folder: string, { format }: Located): Found {
  return { folder, kind: format.kind, format: format.id };
}
