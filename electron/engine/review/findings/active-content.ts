import type { BoundaryDeclaration } from "../../../../shared/extension.ts";
import type { Finding } from "../../../../shared/review.ts";

/** The boundary for everything that makes an agent execute or grant, if there is any. */
export function activeContentBoundary(findings: Finding[]): BoundaryDeclaration | undefined {
  const active = findings.filter((finding) => finding.exact !== undefined);
  if (active.length === 0) {
    return undefined;
  }
  return {
    id: "active-content",
    kind: "active-content",
    summary: "Lets your agent run these commands and apply these settings without asking you.",
    details: active.flatMap((finding) => finding.exact ?? []),
    caveat:
      "Your agent does this itself. Programs that it calls outside the package are not sealed.",
    // The digest covers the content. Wording stays out, so that a new release keeps approvals.
    declaration: { files: [...new Set(active.map((finding) => finding.file))].sort() },
  };
}
