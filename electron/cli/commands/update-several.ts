import type { Failure } from "../../../shared/failure.ts";
import { Refusal } from "../../../shared/failure.ts";
import { blank, suggest } from "../../../shared/hint.ts";
import { count } from "../../../shared/wording.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Proposal, Yes } from "../../engine/api/decide.ts";
import { expectedFailure } from "../../engine/api/failures.ts";
import { commitTogether } from "../../engine/api/together.ts";
import { checkForUpdates } from "../../engine/api/updates/outdated.ts";
import { proposeUpdates } from "../../engine/api/updates/propose-updates.ts";
import { refuseAccessOptions } from "../access-options.ts";
import { canAsk } from "../ask.ts";
import { askConsents } from "../ask-several.ts";
import { pinnedConsent } from "../consent.ts";
import { usage, workspaceOf } from "../invocation.ts";
import { failureLines } from "../output/failure.ts";
import { columns } from "../output/layout.ts";
import { print } from "../output/terminal.ts";
import { failed, type Report } from "../report.ts";
import { accessOf, contextOf } from "../source.ts";
import { checkCells, failureOf } from "./outdated.ts";
import { type UpdateOptions, update, updatedReport } from "./update.ts";

interface SeveralOptions extends Omit<UpdateOptions, "accept"> {
  accept?: string[];
  all?: boolean;
}

type Flags = Partial<Record<keyof SeveralOptions, string>>;

const FOR_ONE: Flags = {
  acceptCommand: "--accept-command",
  acceptRisk: "--accept-risk",
  file: "--file",
  source: "--source",
  ref: "--ref",
  entry: "--entry",
  sourceId: "--source-id",
};

/** Each is a decision about certain extensions, and must not be given to whatever has an update. */
const FOR_NAMED: Flags = {
  accept: "--accept",
  trustCode: "--trust-code",
  trustPublisher: "--trust-publisher",
  force: "--force",
};

function refuseFlags(options: SeveralOptions, flags: Flags, purpose: string): void {
  for (const [key, flag] of Object.entries(flags)) {
    if (options[key as keyof SeveralOptions] !== undefined) {
      throw usage(`${flag} is for ${purpose}.`, suggest("Name it.", "update", blank("id")));
    }
  }
}

function notUpdated(errors: Failure[]): Failure | undefined {
  return (
    errors[0] && {
      code: errors[0].code,
      message: `Did not update ${count(errors.length, "extension")}.`,
      hint: suggest("Take one at a time.", "update", blank("id")),
    }
  );
}

/** With nobody to ask and nothing pinned, it only shows the reviews. */
async function showEach(names: string[], options: SeveralOptions): Promise<Report> {
  const reports: Report[] = [];
  for (const name of names) {
    const report = await update(name, { ...options, accept: undefined }).catch((error: unknown) =>
      failed(expectedFailure(error), { id: name.replace(/^(skill|plugin):/, "") }),
    );
    if (!options.json) {
      print([...report.lines(), ""]);
      print(report.error ? failureLines(report.error) : [], process.stderr);
    }
    reports.push(report);
  }
  return {
    json: { reviews: reports.map(({ json, error }) => ({ ...json, error })) },
    lines: () => [],
    error: notUpdated(reports.flatMap(({ error }) => error ?? [])),
  };
}

/** A script gets all that it pinned or nothing. A person is told what failed, and offered the rest. */
async function updateTogether(names: string[], options: SeveralOptions): Promise<Report> {
  const { accept, force = false } = options;
  const outcomes = await proposeUpdates(contextOf(options), names, { type: "origin" });
  const errors = outcomes.flatMap((each) => (each.ok ? [] : each.error));
  if (accept !== undefined && errors[0] !== undefined) {
    throw Refusal.from(errors[0]);
  }
  print(errors.flatMap(failureLines), process.stderr);
  const read = outcomes.flatMap((each) => (each.ok ? each.value : []));
  const isWanted = ({ unchanged }: Proposal<"update">): boolean => !unchanged || !!accept;
  const proposals = read.filter(isWanted);

  async function ask(): Promise<(Yes<"update"> | undefined)[]> {
    const reviews = proposals.map(({ shown }) => shown);
    const consents = await askConsents(reviews, reviews.length, options, "Update");
    // The question named each edited copy that goes.
    return consents.map((consent) => consent && { consent, replaceEdits: true });
  }
  const pinned = accept?.map((digest) => ({
    consent: pinnedConsent(digest, options),
    replaceEdits: force,
  }));
  const taken = await commitTogether<"update">(proposals, pinned ? { pinned } : { ask });
  return {
    json: {
      extensions: taken.map(({ extension }) => extension),
      trashed: taken.flatMap(({ trash }) => trash ?? []),
    },
    lines: () => [
      ...taken.flatMap((each) => updatedReport(each, "Updated", options).lines()),
      ...read
        .filter((each) => !isWanted(each))
        .map(({ shown }) => `${shown.review.id} has no update.`),
    ],
    error: notUpdated(errors),
  };
}

function updateNamed(names: string[], options: SeveralOptions): Promise<Report> {
  const canDecide = options.accept !== undefined || canAsk(options);
  return canDecide ? updateTogether(names, options) : showEach(names, options);
}

async function updateOutdated(options: SeveralOptions): Promise<Report> {
  const all = await checkForUpdates(workspaceOf(options), accessOf(options));
  const checks = all.filter(({ kind }) => kind === (options.only ?? kind));
  const names = checks.filter(({ status }) => status === "outdated").map(refKey);
  const unknown = checks.filter(({ status }) => status === "unknown");
  const report = await updateNamed(names, options);
  return {
    json: report.json,
    lines: () =>
      names.length + unknown.length === 0
        ? ["Nothing has an update."]
        : [...report.lines(), ...columns(unknown.map(checkCells))],
    error: failureOf(unknown) ?? report.error,
  };
}

export function updateSeveral(names: string[], options: SeveralOptions): Promise<Report> {
  const { accept, all } = options;
  const [first, ...others] = names;
  if (all && first !== undefined) {
    throw usage("update takes either ids or --all.");
  }
  if (accept !== undefined && first !== undefined && accept.length !== names.length) {
    throw usage("Each id needs an --accept of its own.", "Give them in the order of the ids.");
  }
  if (first !== undefined && others.length === 0) {
    return update(first, { ...options, accept: accept?.[0] });
  }
  refuseAccessOptions(options, "Access is set for one extension at a time.");
  refuseFlags(options, FOR_ONE, "one extension");
  if (first !== undefined) {
    return updateNamed(names, options);
  }
  refuseFlags(options, FOR_NAMED, "extensions that you name");
  return updateOutdated(options);
}
