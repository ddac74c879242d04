import { refKey } from "../../../shared/workspace.ts";
import { compareBroken } from "../../engine/api/broken.ts";
import {
  failureOf,
  type OpenReview,
  reviewedFile,
  reviewTarget,
  showExtension,
} from "../../engine/api/review.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { brokenLines } from "../output/changes-text.ts";
import { allPackageLines } from "../output/packages-text.ts";
import {
  briefLines,
  contentLines,
  reviewJson,
  reviewLines,
  summaryLines,
} from "../output/review.ts";
import { approvalLines } from "../output/review-summary.ts";
import { rowLines, statusSpan } from "../output/rows.ts";
import { selectionLines } from "../output/selection-text.ts";
import { type Line, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf, type SourceOptions, sourceFlags } from "../source.ts";

interface ReviewOptions extends SourceOptions {
  file?: string;
  full?: boolean;
  packages?: boolean;
}

const FOLDED =
  "This is a summary. Add --full for every file and finding, or --file <path> to read one.";

/** `next` is the command that would approve what is shown, less its pins. */
export function reviewReport(shown: OpenReview, options: ReviewOptions, next: string[]): Report {
  const { review } = shown;
  const error = failureOf(shown);
  const { file } = options;
  if (file !== undefined) {
    const json = { digest: review.digest, path: file, ...reviewedFile(shown, file) };
    return { json, lines: () => contentLines(shown, file), error };
  }
  const { signature } = review;
  const untrusted = signature.status === "valid" && !review.publisherTrusted;
  const trust = untrusted ? ["--trust-publisher", signature.fingerprint] : [];
  const command = suggestion(options, ...next, "--accept", review.digest, ...trust);
  const advice: Line[] = error || next.length === 0 ? [] : ["", "To approve:", `  ${command}`];
  const packages = options.packages ? allPackageLines(review.boundaries) : [];
  const lines = (): Line[] => [
    ...(options.full
      ? reviewLines(shown)
      : [...briefLines(shown), ...approvalLines(review), "", FOLDED]),
    ...packages,
    ...advice,
  ];
  return { json: reviewJson(review), lines, error };
}

export async function review(target: string, options: ReviewOptions): Promise<Report> {
  const found = await reviewTarget(contextOf(options), target, options);
  if ("error" in found) {
    const { error, restorable } = found;
    const restore = restorable && suggestion(options, "restore", restorable);
    const lines = restore ? [`To go back to the approved version: ${restore}`] : [];
    const broken = restorable ? await compareBroken(workspaceOf(options), restorable) : undefined;
    const changes = broken && { approvedDigest: broken.approved.digest, files: broken.files };
    const diff = (): Line[] => (broken ? brokenLines(broken) : []);
    return { json: { changes }, lines: () => [...diff(), ...lines], error };
  }
  const { shown, next } = found;
  const commands = {
    install: ["install", target, ...sourceFlags(options)],
    enable: ["enable", refKey(shown.review)],
  };
  return reviewReport(shown, options, next ? commands[next] : []);
}

export async function show(name: string, options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const { row, review } = await showExtension(workspace, name);
  if (review === undefined) {
    return { json: row, lines: () => rowLines([row]), error: row.error };
  }
  return {
    json: { ...reviewJson(review), ...row },
    lines: () => [
      ...summaryLines(review),
      "",
      [statusSpan(row.status), styled("dim", ` in ${workspace.name}, at ${row.location}`)],
      ...selectionLines(row.standing),
      `Files and changes: ${suggestion(options, "review", refKey(row), "--full")}`,
    ],
  };
}
