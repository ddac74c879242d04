import type { BoundaryDeclaration, ExtensionRef } from "../../../shared/extension.ts";
import { Refusal } from "../../../shared/failure.ts";
import { partTitle } from "../../../shared/part-names.ts";
import type { Finding } from "../../../shared/review.ts";
import { refKey } from "../../../shared/workspace.ts";

const MAX_REASON = 500;

/** The high-severity findings in a member's own files. */
export function risksOf(
  { kind, files }: Pick<BoundaryDeclaration, "kind" | "files">,
  findings: Finding[],
): Finding[] {
  if (kind !== "member") {
    return [];
  }
  const own = new Set(files);
  return findings.filter(({ severity, file }) => severity === "high" && own.has(file));
}

/** A person's own words for the journal. */
export function checkedReason(given: string): string {
  const reason = given.trim();
  if (reason === "" || reason.length > MAX_REASON) {
    const message = `A reason is 1 to ${MAX_REASON} characters long.`;
    throw new Refusal("usage", message, "Say why in a sentence. It goes into the journal.");
  }
  return reason;
}

/** The reason to journal. Undefined where there is no risk to accept. */
export function acceptedRisk(
  ref: ExtensionRef,
  { id, acceptRisk }: { id: string; acceptRisk?: string },
  risks: Finding[] = [],
): string | undefined {
  if (risks.length === 0) {
    return undefined;
  }
  if (acceptRisk === undefined) {
    const titles = [...new Set(risks.map(({ title }) => title))].join("; ");
    throw new Refusal(
      "risk-not-accepted",
      `${partTitle(id)} of ${ref.id} has a high-severity finding: ${titles}.`,
      "Read it in the review. To approve it all the same, give a reason: --accept-risk <reason>",
    ).about({ extension: refKey(ref), boundary: id });
  }
  return checkedReason(acceptRisk);
}
