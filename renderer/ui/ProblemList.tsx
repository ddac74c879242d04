import type { ReactNode } from "react";
import { type Problem, problemPlace } from "../../shared/failure.ts";
import { LongList } from "./LongList.tsx";
import { NextStep } from "./NextStep.tsx";
import { PackageText } from "./PackageText.tsx";
import "./Card.css";
import "./ProblemList.css";

export function ProblemList({ problems }: { problems: Problem[] }): ReactNode {
  return (
    <LongList className="card card-rows" items={problems}>
      {(problem) => (
        <div className="problem">
          <code>
            <PackageText text={problemPlace(problem)} />
          </code>
          <p>
            <PackageText text={problem.message} />
          </p>
          <p className="soft">
            <strong>Fix:</strong> <NextStep hint={problem.fix} />
          </p>
        </div>
      )}
    </LongList>
  );
}
