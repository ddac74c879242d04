import { Ban } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import { LEFT_OUT_WORDS, type Review } from "../../shared/review.ts";
import { EmptyState } from "../ui/EmptyState.tsx";
import { FileViewer } from "../viewer/FileViewer.tsx";
import type { FilePlace, OpenFile } from "./controls.ts";
import { FileTree } from "./files/FileTree.tsx";
import { FindingBar } from "./files/FindingBar.tsx";
import { Matches } from "./files/Matches.tsx";
import { SearchBar } from "./files/SearchBar.tsx";
import { treeRows } from "./files/tree-rows.ts";
import type { FindingSteps } from "./files/use-finding-steps.ts";
import { useSearch } from "./files/use-search.ts";
import "./FilesTab.css";

interface FilesTabProps {
  review: Review;
  place: FilePlace;
  steps: FindingSteps;
  /** Keep its identity stable. */
  onSelect: OpenFile;
}

export function FilesTab({ review, place, steps, onSelect }: FilesTabProps): ReactNode {
  const rows = useMemo(() => treeRows(review), [review]);
  const search = useSearch(review.digest, onSelect);
  const selected = rows.find(({ key }) => key === place.path)?.entry;
  const browser = useRef<HTMLDivElement>(null);
  // In a low window, the review's header would leave the file a few lines.
  useEffect(() => {
    browser.current?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <div ref={browser} className="files-tab">
      <div className="files-bar">
        <SearchBar search={search} />
        <FindingBar steps={steps} openFile={onSelect} />
      </div>
      <div className="files-side">
        {search.answer === undefined ? (
          <FileTree allRows={rows} place={place} onSelect={onSelect} />
        ) : (
          <Matches answer={search.answer} onOpen={search.open} />
        )}
      </div>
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
          target={place}
        />
      )}
    </div>
  );
}
