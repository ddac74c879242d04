import type { ReactNode } from "react";
import type { Finding } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { OpenFile } from "./controls.ts";
import { FileLink } from "./FileLink.tsx";
import { type FindingGroup, groupFindings } from "./group-findings.ts";
import { SeverityBadge } from "./SeverityBadge.tsx";
import "./FindingList.css";

function Group({ group, openFile }: { group: FindingGroup; openFile: OpenFile }): ReactNode {
  const [{ severity, title, reason }] = group;
  return (
    <li className="card-row">
      <SeverityBadge severity={severity} />
      <div className="card-row-main">
        <div className="cluster">
          <h4>{title}</h4>
          {group.length > 1 && <span className="faint">{count(group.length, "place")}</span>}
        </div>
        <p className="soft">{reason}</p>
        <LongList className="finding-places" items={group} first={5}>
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
      </div>
    </li>
  );
}

interface FindingListProps {
  findings: Finding[];
  openFile: OpenFile;
}

export function FindingList({ findings, openFile }: FindingListProps): ReactNode {
  return (
    <ul className="card card-rows">
      {groupFindings(findings).map((group) => (
        <Group key={group[0].code} group={group} openFile={openFile} />
      ))}
    </ul>
  );
}
