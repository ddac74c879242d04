import { count } from "./wording.ts";
import type { TrashEntry } from "./workspace.ts";

/** How long the trash keeps an entry from being cleared, unless the user says otherwise. */
export const TRASH_DAYS = 30;

/** What can be deleted from Plugseal's home. */
export interface Clutter {
  /** The names of those that no workspace has approved or can roll back to. */
  sealedCopies: string[];
  trash: (TrashEntry & { workspace: string })[];
}

export function isTidy({ sealedCopies, trash }: Clutter): boolean {
  return sealedCopies.length + trash.length === 0;
}

export function describeClutter({ sealedCopies, trash }: Clutter): string {
  const copies = count(sealedCopies.length, "unused sealed copy", "unused sealed copies");
  const entries = count(trash.length, "trash entry", "trash entries");
  if (sealedCopies.length === 0) {
    return entries;
  }
  return trash.length === 0 ? copies : `${copies} and ${entries}`;
}
