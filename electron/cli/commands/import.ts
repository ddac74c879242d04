import type { Failure } from "../../../shared/failure.ts";
import { count } from "../../../shared/wording.ts";
import { refKey } from "../../../shared/workspace.ts";
import { commit, propose } from "../../engine/api/decide.ts";
import { type ImportReport, importAllFrom } from "../../engine/api/import-all.ts";
import { suggestion } from "../invocation.ts";
import { problemLines } from "../output/failure.ts";
import { columns, section } from "../output/layout.ts";
import { rowLines } from "../output/rows.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf, type SourceOptions } from "../source.ts";

interface ImportOptions extends SourceOptions {
  all?: boolean;
  accept?: string[];
  as?: string;
}

async function importOne(source: string, options: ImportOptions): Promise<Report> {
  const proposal = await propose(contextOf(options), "import", { ...options, source });
  const row = await commit(proposal, { pinned: { accepted: options.accept } });
  const {
    workspace,
    extension: { warnings },
  } = proposal;
  return {
    json: { imported: [row], failed: [], skipped: [], warnings },
    lines: () => [
      [styled("green", "Imported "), `${row.id} into ${workspace.name}, disabled.`],
      `Review and enable it: ${suggestion(options, "enable", refKey(row))}`,
      ...section("Warnings", problemLines(warnings)),
    ],
  };
}

const ALL_SKIPPED: Failure = {
  code: "not-found",
  message: "Nothing was imported, because every candidate was skipped.",
  hint: "Each is listed with its reason. One in another repository is imported from there.",
};

function failureOf({ imported, failed }: ImportReport): Failure | undefined {
  const [first] = failed;
  if (first === undefined) {
    return imported.length === 0 ? ALL_SKIPPED : undefined;
  }
  const total = count(imported.length + failed.length, "candidate");
  const { code, hint } = first.error;
  return { code, message: `${failed.length} of ${total} could not be imported.`, hint };
}

function placeOf({ path, name }: { path: string; name?: string }): string {
  return name === undefined ? path : `${path} (${name})`;
}

async function importEvery(text: string, options: ImportOptions): Promise<Report> {
  const { strict = false, accept, ref, sourceId } = options;
  // Ctrl+C stops between two packages, so that each imported folder gets its record.
  const interrupt = new AbortController();
  process.once("SIGINT", () => interrupt.abort());
  const { signal } = interrupt;
  const { workspace, access } = contextOf(options);
  const context = { workspace, access: { ...access, signal } };
  const report = await importAllFrom(context, text, { strict, accept, ref, sourceId });
  const { imported, failed, skipped } = report;
  return {
    json: report,
    error: failureOf(report),
    lines: () => [
      `Imported ${count(imported.length, "extension")} into ${workspace.name}, disabled.`,
      ...(imported.length > 0 ? rowLines(imported) : []),
      ...section("Skipped", columns(skipped.map((each) => [placeOf(each), each.reason]))),
      ...section("Failed", columns(failed.map((each) => [placeOf(each), each.error.message]))),
    ],
  };
}

export function importSource(source: string, options: ImportOptions): Promise<Report> {
  return options.all ? importEvery(source, options) : importOne(source, options);
}
