import { type ReactNode, useMemo } from "react";
import { summarize } from "../../../shared/review-summary.ts";
import { ProblemList } from "../../ui/ProblemList.tsx";
import { Section } from "../../ui/Section.tsx";
import { Credentials } from "../Credentials.tsx";
import type { Reviewing } from "../controls.ts";
import { Dependencies } from "../Dependencies.tsx";
import { DeclaredSettings, Requirements } from "../Needs.tsx";
import { Omissions } from "../Omissions.tsx";
import { Metadata, PackageFacts } from "./PackageFacts.tsx";
import { WhatIsRead } from "./WhatIsRead.tsx";
import { HighFindings, WhatLooksOdd } from "./WhatLooksOdd.tsx";
import { WhatRuns } from "./WhatRuns.tsx";
import { WhoItIsFrom } from "./WhoItIsFrom.tsx";
import "./OverviewTab.css";

/** The four questions come first, and all else about the package after them. */
export function OverviewTab({ location, ...props }: Reviewing & { location?: string }): ReactNode {
  const { review, openFile } = props;
  const { runs, reads, odd, from } = useMemo(() => summarize(review), [review]);
  return (
    <div className="sections">
      <div className="overview">
        <HighFindings groups={odd.groups} />
        <div className="overview-questions" data-many-parts={runs.length > 1}>
          <WhatRuns {...props} runs={runs} />
          <div className="overview-questions">
            <WhatIsRead {...props} reads={reads} />
            <WhatLooksOdd {...odd} openFile={openFile} />
            <WhoItIsFrom {...from} review={review} />
          </div>
        </div>
      </div>
      <Omissions omissions={review.omissions} />
      {review.warnings.length > 0 && (
        <Section title="Warnings">
          <ProblemList problems={review.warnings} />
        </Section>
      )}
      <Credentials contributions={review.contributions} />
      <Dependencies origin={review.origin} />
      <Requirements requires={review.requires} />
      <DeclaredSettings settings={review.settings} />
      <PackageFacts review={review} location={location} openFile={openFile} />
      <Metadata metadata={review.metadata} />
    </div>
  );
}
