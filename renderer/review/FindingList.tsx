import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Finding } from "../../shared/review.ts";
import type { FindingGroup } from "../../shared/review-summary.ts";
import { formatNumber } from "../../shared/wording.ts";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { OpenFile } from "./controls.ts";
import { FileLink } from "./FileLink.tsx";
import { SeverityBadge } from "./SeverityBadge.tsx";
import "./FindingList.css";

const USED = "in files that are used";
const UNUSED = "in files that nothing leads to";
const FEW_PLACES = 3;

function Places({ findings, openFile }: { findings: Finding[]; openFile: OpenFile }): ReactNode {
  return (
    <LongList className="finding-places" items={findings} first={5}>
      {({ file, line, excerpt }) => (
        <>
          <FileLink place={{ path: file, line }} openFile={openFile} />
          {excerpt && (
            <code className="finding-excerpt">
              <PackageText layout="exact" text={excerpt} />
            </code>
          )}
        </>
      )}
    </LongList>
  );
}

function tally(findings: Finding[], where: string): string[] {
  return findings.length > 0 ? [`${formatNumber(findings.length)} ${where}`] : [];
}

/** Mere file names say no more than their count, and many places would fill the screen. */
function startsOpen({ severity, reached }: FindingGroup): boolean {
  const isTelling = reached.length <= FEW_PLACES && reached.some(({ excerpt }) => excerpt);
  return severity === "high" || (severity === "medium" && isTelling);
}

function Group({ group, openFile }: { group: FindingGroup; openFile: OpenFile }): ReactNode {
  const { severity, title, reason, reached, elsewhere } = group;
  const [isOpen, setOpen] = useState(startsOpen(group));
  return (
    <li>
      <button
        type="button"
        className="finding-group card-row"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <SeverityBadge severity={severity} />
        <span className="card-row-main">
          <strong>{title}</strong>{" "}
          <span className="faint">
            {[...tally(reached, USED), ...tally(elsewhere, UNUSED)].join(", ")}
          </span>
        </span>
        {isOpen ? <ChevronDown /> : <ChevronRight />}
      </button>
      {isOpen && (
        <div className="finding-detail">
          <p className="soft">{reason}</p>
          {reached.length > 0 && <Places findings={reached} openFile={openFile} />}
          {reached.length > 0 && elsewhere.length > 0 && <p className="faint">And {UNUSED}:</p>}
          {elsewhere.length > 0 && <Places findings={elsewhere} openFile={openFile} />}
        </div>
      )}
    </li>
  );
}

interface FindingListProps {
  groups: FindingGroup[];
  openFile: OpenFile;
  /** More rows of the same card. */
  children?: ReactNode;
}

export function FindingList({ groups, openFile, children }: FindingListProps): ReactNode {
  return (
    <ul className="card card-rows">
      {groups.map((group) => (
        <Group key={`${group.severity} ${group.code}`} group={group} openFile={openFile} />
      ))}
      {children}
    </ul>
  );
}
