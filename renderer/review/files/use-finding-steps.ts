import { useMemo, useState } from "react";
import { SEVERITY_ORDER } from "../../../shared/extension.ts";
import { filesByRole } from "../../../shared/file-order.ts";
import type { Finding, Review } from "../../../shared/review.ts";
import type { FilePlace, OpenFile } from "../controls.ts";
import { type Direction, stepped } from "./stepped.ts";

export interface FindingSteps {
  findings: Finding[];
  /** Of the finding that the viewer shows, or -1. */
  index: number;
  step: (direction: Direction, openFile: OpenFile) => void;
}

/** Worst first, and then by the role of the file. */
function inReadingOrder({ files, findings }: Review): Finding[] {
  const ranks = new Map(filesByRole(files).map(({ path }, index) => [path, index]));
  const rankOf = ({ file }: Finding): number => ranks.get(file) ?? ranks.size;
  return findings.toSorted(
    (a, b) => SEVERITY_ORDER[a.severity] - SEVERITY_ORDER[b.severity] || rankOf(a) - rankOf(b),
  );
}

export function useFindingSteps(review: Review, place: FilePlace): FindingSteps {
  const [last, setLast] = useState(-1);
  const findings = useMemo(() => inReadingOrder(review), [review]);

  function isShown(finding: Finding | undefined): boolean {
    return finding?.file === place.path && finding.line === place.line;
  }

  // A link to a finding's line joins the steps there. Merely opening a file must not skip any.
  const linked = place.line === undefined || place.span ? -1 : findings.findIndex(isShown);
  const index = isShown(findings[last]) ? last : linked;

  function step(direction: Direction, openFile: OpenFile): void {
    const next = stepped(index === -1 ? last : index, direction, findings.length);
    const finding = findings[next];
    if (finding !== undefined) {
      setLast(next);
      openFile({ path: finding.file, line: finding.line });
    }
  }

  return { findings, index, step };
}
