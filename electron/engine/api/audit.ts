import type { JournalEvent } from "../../../shared/workspace.ts";
import { foldName } from "../base/snapshot/portable-name.ts";
import { belongsTo, type Workspace } from "../base/workspace.ts";
import { type JournalPage, readJournal } from "../state/journal/journal.ts";
import { ledgerPath } from "../state/ledger.ts";

export { ledgerPath };

/** An event must match every part that is given. */
export interface JournalFilter {
  workspace?: Workspace;
  kinds?: string[];
  /** `<id>`, `skill:<id>` or `plugin:<id>`, in any letter case. It need not be installed still. */
  extension?: string;
}

function namesExtension(name: string, { detail }: JournalEvent): boolean {
  const key = foldName(detail.extension ?? "");
  return ["", "skill:", "plugin:"].some((prefix) => key === prefix + foldName(name));
}

export function matchesFilter(filter: JournalFilter, event: JournalEvent): boolean {
  const { workspace, kinds, extension } = filter;
  return (
    (workspace === undefined || belongsTo(workspace, event)) &&
    (kinds === undefined || kinds.includes(event.kind)) &&
    (extension === undefined || namesExtension(extension, event))
  );
}

/** The last `limit` events that match, oldest first. */
export function readEvents(
  home: string,
  filter: JournalFilter,
  limit: number,
): Promise<JournalPage> {
  return readJournal(home, (event) => matchesFilter(filter, event), limit);
}
