import type { ReactNode } from "react";
import type { ReviewSummary } from "../../../shared/review-summary.ts";
import { Section } from "../../ui/Section.tsx";
import { BoundaryList } from "../BoundaryList.tsx";
import type { Reviewing } from "../controls.ts";
import { PermissionRow } from "../PermissionRow.tsx";
import { ProgramFacts } from "../ProgramFacts.tsx";
import { SeverityBadge } from "../SeverityBadge.tsx";

export function WhatRuns({ runs, ...props }: Reviewing & Pick<ReviewSummary, "runs">): ReactNode {
  const { permissions, program } = props.review;
  const isNative = runs.some(({ boundary }) => boundary.kind === "native-code");
  const declares = isNative || permissions.length > 0;
  const isInert = runs.length === 0 && program === undefined;
  const notes = [
    runs.length > 0 && "Each part is off until you approve it.",
    permissions.length > 0 && "A permission is only declared, not granted.",
  ];
  return (
    <Section title="What runs by itself" note={notes.filter(Boolean).join(" ")}>
      <BoundaryList {...props} parts={runs}>
        {(declares || isInert) && (
          <ul className="card-rows">
            {isInert && <li className="soft">Nothing. It has no hook, server or program.</li>}
            {isNative && (
              <li className="card-row">
                <SeverityBadge severity="high" />
                <span className="card-row-main">
                  Runs its own JavaScript, which can start programs, once you approve its native
                  code
                </span>
              </li>
            )}
            {permissions.map((permission) => (
              <PermissionRow key={permission.id} permission={permission} />
            ))}
          </ul>
        )}
      </BoundaryList>
      {program && <ProgramFacts program={program} openFile={props.openFile} />}
    </Section>
  );
}
