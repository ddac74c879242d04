import { existsSync } from "node:fs";
import type { Failure } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import { expectedFailure } from "../../engine/base/files/system-error.ts";
import { openFromSource, signatureRefusal } from "../../engine/formats/package.ts";
import { openBuiltIn } from "../../engine/sources/bundled.ts";
import { readLedger } from "../../engine/state/ledger.ts";
import { SlotIndex } from "../../engine/trust/find.ts";
import { inspectWithSelection } from "../../engine/trust/list.ts";
import {
  type OpenReview,
  reviewedFile,
  reviewInstalled,
  reviewPackage,
} from "../../engine/trust/review.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { contentLines, reviewJson, reviewLines, summaryLines } from "../output/review.ts";
import { rowLines, statusSpan } from "../output/rows.ts";
import { selectionLines } from "../output/selection-text.ts";
import { type Line, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { readSource, type SourceOptions, sourceFlags } from "../source.ts";

interface ReviewOptions extends SourceOptions {
  file?: string;
}

const BUILT_IN = "builtin:";
const SOURCE_ONLY = /[\\/]|^\.|^bundled:/;
const NPM_OR_SSH = /^npm:|@.+:/;

function failureOf(shown: OpenReview): Failure | undefined {
  return signatureRefusal(shown.current)?.toFailure();
}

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
  return { json: reviewJson(review), lines: () => [...reviewLines(shown), ...advice], error };
}

/** A bare word is an installed id if there is one. `./word` is always a path. */
export async function review(target: string, options: ReviewOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const ledger = readLedger(workspace);
  if (target.startsWith(BUILT_IN)) {
    const opened = await openFromSource(openBuiltIn(target.slice(BUILT_IN.length)), "");
    return reviewReport(reviewPackage(workspace, ledger, opened), options, []);
  }
  const index = SOURCE_ONLY.test(target) ? undefined : new SlotIndex(workspace, ledger);
  const mayBeSource = NPM_OR_SSH.test(target) || existsSync(target);
  if (index === undefined || (index.matches(target).length === 0 && mayBeSource)) {
    const shown = reviewPackage(workspace, ledger, await readSource(target, options));
    return reviewReport(shown, options, ["install", target, ...sourceFlags(options)]);
  }
  const slot = index.require(target);
  let shown: OpenReview;
  try {
    shown = await reviewInstalled(workspace, ledger, slot, options.strict);
  } catch (error) {
    const restorable = slot.present && slot.record?.approval !== undefined;
    const restore = `To go back to the approved version: ${suggestion(options, "restore", refKey(slot))}`;
    return { json: {}, lines: () => (restorable ? [restore] : []), error: expectedFailure(error) };
  }
  const inService = slot.record?.enabled && shown.review.changes === undefined;
  return reviewReport(shown, options, inService ? [] : ["enable", refKey(slot)]);
}

export async function show(name: string, options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const ledger = readLedger(workspace);
  const slot = new SlotIndex(workspace, ledger).require(name);
  const row = await inspectWithSelection(workspace, ledger, slot);
  if (row.status === "missing" || row.status === "invalid") {
    return { json: row, lines: () => rowLines([row]), error: row.error };
  }
  const shown = await reviewInstalled(workspace, ledger, slot);
  return {
    json: { ...reviewJson(shown.review), ...row },
    lines: () => [
      ...summaryLines(shown.review),
      "",
      [statusSpan(row.status), styled("dim", ` in ${workspace.name}, at ${row.location}`)],
      ...selectionLines(row.standing),
      `Files and changes: ${suggestion(options, "review", refKey(row))}`,
    ],
  };
}
