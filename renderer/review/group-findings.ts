import { SEVERITY_ORDER } from "../../shared/extension.ts";
import type { Finding } from "../../shared/review.ts";

export type FindingGroup = [Finding, ...Finding[]];

/** One group for each code, worst first. A group's first finding is its worst. */
export function groupFindings(findings: Finding[]): FindingGroup[] {
  const worstFirst = findings.toSorted(
    (a, b) => SEVERITY_ORDER[a.severity] - SEVERITY_ORDER[b.severity],
  );
  const groups = new Map<string, FindingGroup>();
  for (const finding of worstFirst) {
    const group = groups.get(finding.code);
    if (group === undefined) {
      groups.set(finding.code, [finding]);
    } else {
      group.push(finding);
    }
  }
  return [...groups.values()];
}
