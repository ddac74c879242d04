import type { Failure } from "../../../shared/failure.ts";
import { count } from "../../../shared/wording.ts";
import { refKey } from "../../../shared/workspace.ts";
import {
  type Context,
  commit,
  journalled,
  type Proposal,
  propose,
  type Yes,
} from "../../engine/api/decide.ts";
import { type ImportReport, importAllFrom } from "../../engine/api/import-all.ts";
import type { Listing } from "../../engine/api/offers.ts";
import type { OpenReview } from "../../engine/api/review.ts";
import { contentsOf, pinnedPackages } from "../../engine/api/source-contents.ts";
import type { Updated } from "../../engine/api/take-in.ts";
import { commitTogether } from "../../engine/api/together.ts";
import { canAsk } from "../ask.ts";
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

type Package = OpenReview["current"];

async function proposeEach(context: Context, packages: Package[]): Promise<Proposal<"import">[]> {
  const proposals: Proposal<"import">[] = [];
  for (const source of packages) {
    proposals.push(await propose(context, "import", { source }));
  }
  return proposals;
}

/** Those that are pinned, or those that a person chooses. All or none. */
async function importSome(
  context: Context,
  text: string,
  listing: Listing,
  options: ImportOptions,
): Promise<Updated[]> {
  const { accept: accepted } = options;
  if (accepted !== undefined) {
    const packages = await journalled(context.workspace, "import", () =>
      pinnedPackages(context, listing, accepted, text),
    );
    const pinned = packages.map(() => ({ accepted }));
    return commitTogether(await proposeEach(context, packages), { pinned });
  }
  const chosen = await (await import("../choose.ts")).chooseFrom(context, listing);
  async function ask(): Promise<(Yes<"import"> | undefined)[]> {
    const digests = await (await import("../ask-several.ts")).askToImport(chosen, options);
    return digests.map((digest) => (digest === undefined ? undefined : { accepted: [digest] }));
  }
  const packages = chosen.map(({ current }) => current);
  return commitTogether(await proposeEach(context, packages), { ask });
}

async function importNamed(text: string, options: ImportOptions): Promise<Report> {
  const context = contextOf(options);
  const mayBeSeveral =
    (options.as ?? options.entry) === undefined &&
    (options.accept !== undefined || canAsk(options));
  const source = mayBeSeveral
    ? await journalled(context.workspace, "import", () => contentsOf(context, text, options))
    : text;
  if (typeof source !== "string" && "offers" in source) {
    const imported = (await importSome(context, text, source, options)).map(
      (each) => each.extension,
    );
    const next = suggestion(options, "enable", ...imported.map(refKey));
    return {
      json: { imported, failed: [], skipped: [] },
      lines: () => [
        `Imported ${count(imported.length, "extension")} into ${context.workspace.name}, disabled.`,
        `To enable: ${next}`,
      ],
    };
  }
  const proposal = await propose(context, "import", { ...options, source });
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
  return options.all ? importEvery(source, options) : importNamed(source, options);
}
