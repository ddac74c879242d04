import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { count, formatNumber } from "../../../shared/wording.ts";
import { IconButton } from "../../ui/Button.tsx";
import type { OpenFile } from "../controls.ts";
import { SeverityBadge } from "../SeverityBadge.tsx";
import type { FindingSteps } from "./use-finding-steps.ts";

interface FindingBarProps {
  steps: FindingSteps;
  openFile: OpenFile;
}

export function FindingBar({ steps, openFile }: FindingBarProps): ReactNode {
  const { findings, index, step } = steps;
  if (findings.length === 0) {
    return null;
  }
  const finding = findings[index];
  return (
    <>
      <div className="files-findings">
        <span className="files-status" aria-live="polite">
          {finding === undefined
            ? count(findings.length, "finding")
            : `Finding ${formatNumber(index + 1)} of ${formatNumber(findings.length)}`}
        </span>
        <IconButton
          icon={ChevronLeft}
          label="Previous finding (Shift+F8)"
          onClick={() => step("previous", openFile)}
        />
        <IconButton
          icon={ChevronRight}
          label="Next finding (F8)"
          onClick={() => step("next", openFile)}
        />
      </div>
      <div className="files-finding" aria-live="polite">
        {finding && (
          <>
            <SeverityBadge severity={finding.severity} />
            <p>
              <strong>{finding.title}.</strong> <span className="soft">{finding.reason}</span>
            </p>
          </>
        )}
      </div>
    </>
  );
}
