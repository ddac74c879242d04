import type { ReactNode } from "react";
import type { ReviewSummary } from "../../../shared/review-summary.ts";
import { PackageText } from "../../ui/PackageText.tsx";
import { Section } from "../../ui/Section.tsx";
import type { OpenFile } from "../controls.ts";
import { FindingList } from "../FindingList.tsx";
import { InlineList } from "../InlineList.tsx";
import { SeverityBadge } from "../SeverityBadge.tsx";

type Odd = ReviewSummary["odd"];

/** Many parts can push the findings out of sight, so the worst are also named at the top. */
export function HighFindings({ groups }: Pick<Odd, "groups">): ReactNode {
  const titles = groups.filter(({ severity }) => severity === "high").map(({ title }) => title);
  if (titles.length === 0) {
    return null;
  }
  return (
    <p className="overview-alarm card card-row">
      <SeverityBadge severity="high" />
      <span className="card-row-main">
        Findings to read before you approve it: {titles.join(" · ")}
      </span>
    </p>
  );
}

export function WhatLooksOdd({ groups, hosts, openFile }: Odd & { openFile: OpenFile }): ReactNode {
  return (
    <Section title="What looks odd" note="Places to look at, not a verdict.">
      <FindingList groups={groups} openFile={openFile}>
        {groups.length === 0 && (
          <li className="soft">
            No known pattern matched. Instructions in plain words can still do harm, so read them.
          </li>
        )}
        {hosts.length > 0 && (
          <li>
            <InlineList label="Hosts named" items={hosts} first={12}>
              {(host) => <PackageText text={host} />}
            </InlineList>
          </li>
        )}
      </FindingList>
    </Section>
  );
}
