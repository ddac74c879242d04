import type { ReactNode } from "react";
import { revealOnOneLine } from "../../../shared/hidden-text.ts";
import type { Match } from "../../../shared/package-search.ts";
import { formatNumber } from "../../../shared/wording.ts";
import { FailureNotice } from "../../ui/FailureNotice.tsx";
import { PackageText } from "../../ui/PackageText.tsx";
import { VirtualListbox } from "../../ui/VirtualListbox.tsx";
import { ShortPath } from "./TreeLabel.tsx";
import type { Search } from "./use-search.ts";

const ROW_HEIGHT = 44;

function MatchRow({ match: { path, line, excerpt } }: { match: Match }): ReactNode {
  return (
    <>
      <div className="file-entry" title={revealOnOneLine(path)}>
        <ShortPath path={path} />
        <span className="file-entry-note">{line ?? "path"}</span>
      </div>
      <code className="match-excerpt truncate">
        <PackageText text={excerpt.before} />
        <span className="code-emphasis">
          <PackageText text={excerpt.text} />
        </span>
        <PackageText text={excerpt.after} />
      </code>
    </>
  );
}

interface MatchesProps {
  answer: NonNullable<Search["answer"]>;
  onOpen: (match: Match) => void;
}

export function Matches({ answer, onOpen }: MatchesProps): ReactNode {
  const { matches, index, isCut, error } = answer;
  if (error !== undefined) {
    return <FailureNotice error={error} />;
  }
  if (matches.length === 0) {
    return <p className="matches-note">No path or text file has this. Escape shows the files.</p>;
  }
  return (
    <>
      <VirtualListbox
        label="Matches"
        items={matches}
        rowHeight={ROW_HEIGHT}
        selectedIndex={index}
        onSelect={onOpen}
      >
        {(match) => <MatchRow match={match} />}
      </VirtualListbox>
      {isCut && (
        <p className="matches-note">
          Only the first {formatNumber(matches.length)} are listed. Type more to narrow them.
        </p>
      )}
    </>
  );
}
