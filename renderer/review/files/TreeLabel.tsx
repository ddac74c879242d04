import { Ban, ChevronDown, ChevronRight, FileText, SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { revealOnOneLine } from "../../../shared/hidden-text.ts";
import { formatNumber } from "../../../shared/wording.ts";
import type { Entry, TreeRow } from "./tree-rows.ts";

/** Where room is short, the folder gives way to the name. */
export function ShortPath({ path }: { path: string }): ReactNode {
  const shown = revealOnOneLine(path);
  const nameStart = shown.lastIndexOf("/") + 1;
  return (
    <span className="file-entry-path">
      <span className="file-entry-folder truncate">{shown.slice(0, nameStart)}</span>
      <span className="truncate">{shown.slice(nameStart)}</span>
    </span>
  );
}

function EntryIcon({ entry }: { entry: Entry }): ReactNode {
  if ("reason" in entry) {
    return <Ban />;
  }
  return entry.executable ? <SquareTerminal aria-label="Executable" role="img" /> : <FileText />;
}

function FileLabel({ entry, name }: { entry: Entry; name: string }): ReactNode {
  const path = revealOnOneLine(entry.path);
  const linkedTo = "reason" in entry ? undefined : entry.linkedTo;
  const title = linkedTo ? `${path}, linked to ${revealOnOneLine(linkedTo)}` : path;
  return (
    <div className="file-entry" title={title}>
      <EntryIcon entry={entry} />
      <ShortPath path={name} />
      {linkedTo && <span className="file-entry-note">linked</span>}
    </div>
  );
}

export function TreeLabel({ row, isFolded }: { row: TreeRow; isFolded: boolean }): ReactNode {
  if (row.entry !== undefined) {
    return <FileLabel entry={row.entry} name={row.name} />;
  }
  const name = revealOnOneLine(row.name);
  return (
    <div className="file-entry" title={name}>
      {isFolded ? <ChevronRight /> : <ChevronDown />}
      <span className="file-entry-branch truncate">{name}</span>
      <span className="file-entry-note">{formatNumber(row.total)}</span>
    </div>
  );
}
