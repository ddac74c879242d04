import type { Candidate, Scan } from "../../shared/discovery.ts";
import type { ExtensionKind } from "../../shared/extension.ts";
import { filterByWords } from "../ui/word-filter.ts";

export type KindFilter = ExtensionKind | "all";

export interface ScanEntry extends Candidate {
  /** Its place in the scan, which is how main knows it. */
  index: number;
  title: string;
}

export function scanEntries({ candidates, origin }: Scan): ScanEntry[] {
  const top = origin.type === "npm" ? origin.name : "Top folder";
  return candidates.map((candidate, index) => {
    const { name, entry, path } = candidate;
    const folder = path === "." ? top : path.slice(path.lastIndexOf("/") + 1);
    return { ...candidate, index, title: name ?? entry ?? folder };
  });
}

export function ofKind(entries: ScanEntry[], kind: KindFilter): ScanEntry[] {
  return kind === "all" ? entries : entries.filter((entry) => entry.kind === kind);
}

export function matching(entries: ScanEntry[], query: string): ScanEntry[] {
  return filterByWords(entries, query, ({ title, description, path, source }) => [
    title,
    description,
    path,
    source,
  ]);
}
