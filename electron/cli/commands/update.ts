import { Refusal } from "../../../shared/failure.ts";
import { marketplaceEntry, requestOf } from "../../../shared/origin.ts";
import type { Boundary } from "../../../shared/review.ts";
import { refKey } from "../../../shared/workspace.ts";
import { commit, propose, type Result, type Yes } from "../../engine/api/decide.ts";
import type { UpdateSource } from "../../engine/api/decisions/update.ts";
import type { OpenReview } from "../../engine/api/review.ts";
import { canAsk, requireYes } from "../ask.ts";
import { askConsent, onlyReviews, type PinOptions, pinnedAnswer, pinRequired } from "../consent.ts";
import { type GlobalOptions, suggestion, usage } from "../invocation.ts";
import { aftermathLines, trashLines } from "../output/activation-text.ts";
import { statusSpan } from "../output/rows.ts";
import { type Line, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf, type SourceOptions, sourceFlags } from "../source.ts";
import { unapprovedReport } from "../unapproved.ts";
import { reviewReport } from "./review.ts";

export interface UpdateOptions extends SourceOptions, PinOptions {
  source?: string;
  force?: boolean;
  file?: string;
}

function unchangedLines({ review }: OpenReview, options: UpdateOptions): Line[] {
  const { id, origin } = review;
  const request = origin && requestOf(origin);
  if (origin === undefined || !request?.isPinned) {
    return [`${id} is up to date.`];
  }
  const flags = sourceFlags({ ...options, entry: marketplaceEntry(origin) });
  const command = suggestion(
    options,
    "update",
    refKey(review),
    "--source",
    request.movingSource,
    ...flags,
  );
  return [
    `${id} is pinned to ${request.at}, so it gets no updates.`,
    `To follow ${request.follows}: ${command}`,
    ...(request.hasBranches ? ["Add --ref <ref> for another branch, a tag or a commit."] : []),
  ];
}

export function updatedReport(
  { extension, trash }: Result<"update">,
  verb: string,
  options: GlobalOptions,
): Report {
  return {
    json: { extensions: [extension], trash },
    lines: () => [
      [styled("green", verb), ` ${extension.id}, which is `, statusSpan(extension.status), "."],
      ...trashLines(trash),
      ...aftermathLines(extension, options),
    ],
  };
}

function packagesReport(shown: OpenReview, servers: Boundary[], options: UpdateOptions): Report {
  const report = reviewReport(shown, options, []);
  const commands = servers.map(
    ({ id, hash }) =>
      `  ${suggestion(options, "approve", refKey(shown.review), id, "--accept", hash)}`,
  );
  const advice = options.file === undefined ? ["", "To approve:", ...commands] : [];
  return { ...report, lines: () => [...report.lines(), ...advice] };
}

/** `command` repeats this one, less its pins. */
async function replace(
  command: [verb: string, name: string, ...flags: string[]],
  from: UpdateSource,
  options: UpdateOptions,
): Promise<Report> {
  const context = contextOf(options, onlyReviews(options));
  const proposal = await propose(context, "update", { name: command[1], from });
  const { shown } = proposal;
  const { force = false } = options;
  const isRollback = from.type === "previous";
  const verb = isRollback ? "Rolled back" : "Updated";
  const pinned = pinnedAnswer(options);
  if (pinned !== undefined) {
    const done = await commit(proposal, { pinned: { ...pinned, replaceEdits: force } });
    return pinned.consent
      ? updatedReport(done, verb, options)
      : unapprovedReport(done, shown.review, options);
  }

  const { localEdits } = shown.review;
  const report =
    proposal.repackaged.length > 0
      ? packagesReport(shown, proposal.repackaged, options)
      : reviewReport(shown, options, localEdits ? [...command, "--force"] : command);
  if (options.file === undefined && proposal.unchanged && options.source === undefined) {
    return { ...report, lines: () => unchangedLines(shown, options) };
  }
  if (options.file !== undefined || context.onlyReads) {
    return report;
  }
  async function ask(): Promise<Yes<"update">> {
    if (!canAsk(options)) {
      // Only showing the review refuses nothing, so the journal is spared it.
      throw new Refusal("cancelled", "Nobody was asked.", "Nothing was changed.");
    }
    const consent = await askConsent(shown, options, isRollback ? "Roll back" : "Update");
    if (localEdits !== undefined && !force) {
      await requireYes("Move your edited copy to the trash?");
    }
    return { consent, replaceEdits: force || localEdits !== undefined };
  }
  try {
    return updatedReport(await commit(proposal, { ask }), verb, options);
  } catch (error) {
    if (error instanceof Refusal && error.code === "cancelled" && !canAsk(options)) {
      return { ...report, error: report.error ?? pinRequired("the review above").toFailure() };
    }
    throw error;
  }
}

export function update(name: string, options: UpdateOptions): Promise<Report> {
  const { source, ref, entry, sourceId } = options;
  if (source === undefined && (ref ?? entry ?? sourceId) !== undefined) {
    throw usage(
      "--ref, --entry and --source-id say how to read a --source.",
      "Give --source as well.",
    );
  }
  const flags = [...(source ? ["--source", source] : []), ...sourceFlags(options)];
  const from: UpdateSource =
    source === undefined ? { type: "origin" } : { ...options, type: "source", source };
  return replace(["update", name, ...flags], from, options);
}

export function rollback(name: string, options: UpdateOptions): Promise<Report> {
  return replace(["rollback", name], { type: "previous" }, options);
}
