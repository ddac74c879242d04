import { isPinned } from "../../../shared/origin.ts";
import type { GitHubOrigin, GitOrigin, NpmOrigin } from "../../../shared/review.ts";
import { refKey } from "../../../shared/workspace.ts";
import { applyUpdate, importUpdate } from "../../engine/api/updates/apply.ts";
import { latestVersion, previousVersion } from "../../engine/api/updates/incoming.ts";
import { Origins } from "../../engine/api/updates/origins.ts";
import { isUnchanged, reviewUpdate } from "../../engine/api/updates/review-update.ts";
import type { Workspace } from "../../engine/base/workspace.ts";
import type { Package } from "../../engine/formats/package.ts";
import { journalRefusals } from "../../engine/state/journal/journal.ts";
import { readLedger } from "../../engine/state/ledger.ts";
import type { Slot } from "../../engine/state/workspace/slots.ts";
import type { Consent } from "../../engine/trust/approve.ts";
import { SlotIndex } from "../../engine/trust/find.ts";
import { assertPinNotRequired } from "../../engine/trust/policy/import-pin.ts";
import type { OpenReview } from "../../engine/trust/review.ts";
import { canAsk, requireYes } from "../ask.ts";
import {
  askConsent,
  commandHashAnswer,
  type PinOptions,
  pinnedConsent,
  pinRequired,
} from "../consent.ts";
import { suggestion, usage, workspaceOf } from "../invocation.ts";
import { aftermathLines, trashLines } from "../output/activation-text.ts";
import { statusSpan } from "../output/rows.ts";
import { type Line, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { accessOf, readSource, type SourceOptions, sourceFlags } from "../source.ts";
import { unapprovedReport } from "../unapproved.ts";
import { reviewReport } from "./review.ts";

export interface UpdateOptions extends SourceOptions, PinOptions {
  source?: string;
  force?: boolean;
  file?: string;
}

async function approve(
  workspace: Workspace,
  shown: OpenReview,
  options: UpdateOptions,
  isRollback: boolean,
): Promise<Report> {
  const { accept } = options;
  const consent: Consent =
    accept === undefined
      ? await askConsent(shown, options, isRollback ? "Roll back" : "Update")
      : { ...pinnedConsent(accept, options), surface: commandHashAnswer("update", options) };
  let replaceEdits = options.force ?? false;
  if (shown.review.localEdits !== undefined && !replaceEdits && accept === undefined) {
    await requireYes("Move your edited copy to the trash?");
    replaceEdits = true;
  }
  const { extension, trash } = await applyUpdate(workspace, shown, consent, replaceEdits);
  return {
    json: { extensions: [extension], trash },
    lines: () => [
      [
        styled("green", isRollback ? "Rolled back" : "Updated"),
        ` ${extension.id}, which is `,
        statusSpan(extension.status),
        ".",
      ],
      ...trashLines(trash),
      ...aftermathLines(extension, options),
    ],
  };
}

/** The `<source>` of the same place, with no ref or version. */
function movingSource(origin: GitHubOrigin | GitOrigin | NpmOrigin): string {
  if (origin.type === "github") {
    return origin.path === "" ? origin.repository : `${origin.repository}/${origin.path}`;
  }
  const folder = origin.path === "" ? "" : `#path:${origin.path}`;
  if (origin.type === "npm") {
    return `npm:${origin.name}${folder}`;
  }
  return `${origin.url.includes("://") ? "git+" : ""}${origin.url}${folder}`;
}

function unchangedLines({ review }: OpenReview, options: UpdateOptions): Line[] {
  const { id, origin } = review;
  const isRemote = origin?.type === "github" || origin?.type === "git" || origin?.type === "npm";
  if (!isRemote || !isPinned(origin)) {
    return [`${id} is up to date.`];
  }
  const flags = [
    "--source",
    movingSource(origin),
    ...sourceFlags({ ...options, entry: origin.entry }),
  ];
  const command = suggestion(options, "update", refKey(review), ...flags);
  if (origin.type === "npm") {
    return [
      `${id} is pinned to version ${origin.version}, so it gets no updates.`,
      `To follow the latest version: ${command}`,
    ];
  }
  return [
    `${id} is pinned to the commit ${origin.commit}, so it gets no updates.`,
    `To follow the default branch: ${command}`,
    "Add --ref <ref> for another branch, a tag or a commit.",
  ];
}

/** `command` repeats this one, less its pins. */
function replace(
  command: [verb: string, name: string, ...flags: string[]],
  options: UpdateOptions,
  fetch: (workspace: Workspace, slot: Slot) => Promise<Package>,
): Promise<Report> {
  const workspace = workspaceOf(options);
  // As with install, --json and no pin asks for the review alone, which writes nothing.
  const onlyReviews = options.json && (options.accept ?? options.acceptCommand) === undefined;
  const isRollback = command[0] === "rollback";
  const attempt = async (): Promise<Report> => {
    const ledger = readLedger(workspace);
    const slot = new SlotIndex(workspace, ledger).require(command[1]);
    const shown = await reviewUpdate(workspace, ledger, slot, await fetch(workspace, slot));
    if (options.accept !== undefined) {
      return approve(workspace, shown, options, isRollback);
    }
    const surface = commandHashAnswer("update", options);
    if (surface !== undefined) {
      const imported = await importUpdate(workspace, shown, surface, options.force ?? false);
      return unapprovedReport(imported, shown.current, options);
    }
    const report = reviewReport(
      shown,
      options,
      shown.review.localEdits ? [...command, "--force"] : command,
    );
    if (options.file !== undefined) {
      return report;
    }
    if (isUnchanged(shown) && options.source === undefined) {
      return { ...report, lines: () => unchangedLines(shown, options) };
    }
    if (onlyReviews) {
      return report;
    }
    if (command[0] === "update") {
      assertPinNotRequired(shown.current, "update", slot.id);
    }
    if (canAsk(options)) {
      return approve(workspace, shown, options, isRollback);
    }
    return { ...report, error: report.error ?? pinRequired("the review above").toFailure() };
  };
  return onlyReviews ? attempt() : journalRefusals(workspace, "update", attempt);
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
  return replace(["update", name, ...flags], options, (workspace, slot) =>
    source === undefined
      ? latestVersion(workspace, slot, new Origins(accessOf(options)))
      : readSource(source, { ...options, sourceId: sourceId ?? slot.placement?.sourceId }),
  );
}

export function rollback(name: string, options: UpdateOptions): Promise<Report> {
  return replace(["rollback", name], options, previousVersion);
}
