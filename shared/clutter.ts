import { count } from "./wording.ts";
import type { TrashEntry } from "./workspace.ts";

/** How long the trash keeps an entry from being cleared, unless the user says otherwise. */
export const TRASH_DAYS = 30;

/** What can be deleted from Plugseal's home. */
export interface Clutter {
  /** The names of those that no workspace has approved or can roll back to. */
  sealedCopies: string[];
  trash: (TrashEntry & { workspace: string })[];
  /** How many files in the cache of downloads were written by that time. */
  downloads: { files: number; writtenBy: string };
}

export function isTidy({ sealedCopies, trash, downloads }: Clutter): boolean {
  return sealedCopies.length + trash.length + downloads.files === 0;
}

export function describeClutter({ sealedCopies, trash, downloads }: Clutter): string {
  const kinds: [number, string, string][] = [
    [sealedCopies.length, "unused sealed copy", "unused sealed copies"],
    [trash.length, "trash entry", "trash entries"],
    [downloads.files, "old downloaded file", "old downloaded files"],
  ];
  const parts = kinds.filter(([number]) => number > 0).map((kind) => count(...kind));
  return new Intl.ListFormat("en-GB").format(parts) || "nothing";
}
