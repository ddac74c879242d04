import type { BoundaryDeclaration, Contribution } from "../../../../shared/extension.ts";
import type { Finding } from "../../../../shared/review.ts";

/** Whether the file is an item's own. A skill that may be delivered alone is its whole folder. */
export function holds(item: Contribution, path: string): boolean {
  const file = "file" in item ? item.file : undefined;
  const isFolder = item.kind === "skill" && item.wholeOnly === undefined;
  const folder = isFolder ? file?.replace(/[^/]*$/, "") : undefined;
  return path === file || (folder !== undefined && path.startsWith(folder));
}

/** The findings of each boundary of active content, by its id. */
export function activeContent(findings: Finding[], items: Contribution[]): Map<string, Finding[]> {
  const active = findings.filter((finding) => finding.exact !== undefined);
  const regular = items.filter((item) => !("irregular" in item));
  const isRegular = ({ file }: Finding): boolean =>
    regular.length === items.length || regular.some((item) => holds(item, file));
  // Stored approvals cover the regular items alone, and must not come to cover the others.
  const groups = [active.filter(isRegular), active.filter((finding) => !isRegular(finding))];
  return new Map(
    groups
      .filter((group) => group.length > 0)
      .map((group, index) => [index === 0 ? "active-content" : "active-content:other", group]),
  );
}

/** The boundary for everything that makes an agent execute or grant, if there is any. */
export function activeContentBoundary(
  findings: Finding[],
  id: string = "active-content",
): BoundaryDeclaration | undefined {
  const active = findings.filter((finding) => finding.exact !== undefined);
  if (active.length === 0) {
    return undefined;
  }
  return {
    id,
    kind: "active-content",
    summary: "Lets your agent run these commands and apply these settings without asking you.",
    details: active.flatMap((finding) => finding.exact ?? []),
    caveat: "Programs that it calls outside the package are not sealed.",
    // The digest covers the content. Wording stays out, so that a new release keeps approvals.
    declaration: { files: [...new Set(active.map((finding) => finding.file))].sort() },
  };
}
