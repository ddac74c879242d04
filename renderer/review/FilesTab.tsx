import { Ban, FileText, SquareTerminal } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import {
  LEFT_OUT_WORDS,
  type LeftOut,
  type Review,
  type ReviewedFile,
} from "../../shared/review.ts";
import { EmptyState } from "../ui/EmptyState.tsx";
import { VirtualListbox } from "../ui/VirtualListbox.tsx";
import { FileViewer } from "../viewer/FileViewer.tsx";
import type { FilePlace } from "./controls.ts";
import "./FilesTab.css";

const ROW_HEIGHT = 28;

type Entry = ReviewedFile | LeftOut;

function EntryIcon({ entry }: { entry: Entry }): ReactNode {
  if ("reason" in entry) {
    return <Ban />;
  }
  return entry.executable ? <SquareTerminal aria-label="Executable" role="img" /> : <FileText />;
}

function EntryRow({ entry }: { entry: Entry }): ReactNode {
  const path = revealOnOneLine(entry.path);
  const linkedTo = "reason" in entry ? undefined : entry.linkedTo;
  const title = linkedTo ? `${path}, linked to ${revealOnOneLine(linkedTo)}` : path;
  const nameStart = path.lastIndexOf("/") + 1;
  return (
    <div className="file-entry" title={title}>
      <EntryIcon entry={entry} />
      <span className="file-entry-path">
        <span className="file-entry-folder truncate">{path.slice(0, nameStart)}</span>
        <span className="truncate">{path.slice(nameStart)}</span>
      </span>
      {"reason" in entry && <span className="file-entry-note">left out</span>}
      {linkedTo && <span className="file-entry-note">linked</span>}
    </div>
  );
}

function entriesOf({ files, leftOut, manifestPath }: Review): Entry[] {
  const manifest = files.filter(({ path }) => path === manifestPath);
  const others = files.filter(({ path }) => path !== manifestPath);
  return [...manifest, ...others, ...leftOut];
}

interface FilesTabProps {
  review: Review;
  place: FilePlace;
  onSelect: (place: FilePlace) => void;
}

export function FilesTab({ review, place, onSelect }: FilesTabProps): ReactNode {
  const entries = useMemo(() => entriesOf(review), [review]);
  const selectedIndex = entries.findIndex(({ path }) => path === place.path);
  const selected = entries[selectedIndex];
  return (
    <div className="files-tab">
      <VirtualListbox
        label="Files"
        items={entries}
        rowHeight={ROW_HEIGHT}
        selectedIndex={selectedIndex}
        onSelect={({ path }) => onSelect({ path })}
      >
        {(entry) => <EntryRow entry={entry} />}
      </VirtualListbox>
      {selected && "reason" in selected && (
        <EmptyState
          icon={Ban}
          title={`Left out: ${LEFT_OUT_WORDS[selected.reason]}`}
          text={`${revealOnOneLine(selected.path)} is not read, hashed or copied.`}
        />
      )}
      {selected && "sha256" in selected && (
        <FileViewer
          key={selected.path}
          digest={review.digest}
          file={selected}
          isManifest={selected.path === review.manifestPath}
          targetLine={place.line}
        />
      )}
    </div>
  );
}
