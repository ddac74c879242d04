import type { UpdateCheck } from "../../../shared/discovery.ts";
import { blank, suggest } from "../../../shared/hint.ts";
import { count } from "../../../shared/wording.ts";
import { refKey } from "../../../shared/workspace.ts";
import { expectedFailure } from "../../engine/api/failures.ts";
import { checkForUpdates } from "../../engine/api/updates/outdated.ts";
import { refuseAccessOptions } from "../access-options.ts";
import { usage, workspaceOf } from "../invocation.ts";
import { failureLines } from "../output/failure.ts";
import { columns } from "../output/layout.ts";
import { print } from "../output/terminal.ts";
import { failed, type Report } from "../report.ts";
import { accessOf } from "../source.ts";
import { checkCells, failureOf } from "./outdated.ts";
import { type UpdateOptions, update } from "./update.ts";

/** Each is a decision about one extension, and must not be given to all of them unseen. */
const FOR_ONE: Partial<Record<keyof UpdateOptions, string>> = {
  accept: "--accept",
  acceptCommand: "--accept-command",
  acceptRisk: "--accept-risk",
  trustCode: "--trust-code",
  trustPublisher: "--trust-publisher",
  force: "--force",
  file: "--file",
  source: "--source",
  ref: "--ref",
  entry: "--entry",
  sourceId: "--source-id",
};

function assertNoneForOne(options: UpdateOptions): void {
  for (const [key, flag] of Object.entries(FOR_ONE)) {
    if (options[key as keyof UpdateOptions] !== undefined) {
      throw usage(`${flag} is for one extension.`, suggest("Name it.", "update", blank("id")));
    }
  }
}

/** A no, or a failure, does not stop the others. */
async function reviewOne(check: UpdateCheck, options: UpdateOptions): Promise<Report> {
  const report = await update(refKey(check), options).catch((error: unknown) =>
    failed(expectedFailure(error), { id: check.id }),
  );
  if (!options.json) {
    print([...report.lines(), ""]);
    print(report.error ? failureLines(report.error) : [], process.stderr);
  }
  return report;
}

async function updateAll(options: UpdateOptions): Promise<Report> {
  assertNoneForOne(options);
  const all = await checkForUpdates(workspaceOf(options), accessOf(options));
  const checks = all.filter(({ kind }) => kind === (options.only ?? kind));
  const reports: Report[] = [];
  for (const check of checks.filter(({ status }) => status === "outdated")) {
    reports.push(await reviewOne(check, options));
  }
  const unknown = checks.filter(({ status }) => status === "unknown");
  const errors = reports.flatMap(({ error }) => error ?? []);
  const notUpdated = errors[0] && {
    code: errors[0].code,
    message: `Did not update ${count(errors.length, "extension")}.`,
    hint: suggest("Take one at a time.", "update", blank("id")),
  };
  return {
    json: { reviews: reports.map(({ json, error }) => ({ ...json, error })) },
    lines: () =>
      reports.length + unknown.length === 0
        ? ["Nothing has an update."]
        : columns(unknown.map(checkCells)),
    error: failureOf(unknown) ?? notUpdated,
  };
}

export function updateOneOrAll(name: string | undefined, options: UpdateOptions): Promise<Report> {
  if (name !== undefined) {
    return update(name, options);
  }
  refuseAccessOptions(options, "Access is set for one extension at a time.");
  return updateAll(options);
}
