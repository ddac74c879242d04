import { posix } from "node:path";
import { type Failure, Refusal } from "../../../shared/failure.ts";
import { count } from "../../../shared/wording.ts";
import type { Installed } from "../../../shared/workspace.ts";
import { expectedFailure } from "../files/system-error.ts";
import { openFromSource, type Package } from "../formats/package.ts";
import { assertNotCancelled } from "../sources/cancel.ts";
import { displayPath, type Found, findCandidates, isSourceFault } from "../sources/scan.ts";
import type { Source } from "../sources/source.ts";
import { assertAccepted } from "../trust/accept.ts";
import { noteRefusal } from "../trust/journal.ts";
import { ledgerKey } from "../trust/ledger.ts";
import { type Transaction, transact } from "../trust/transaction.ts";
import { placePackage } from "./import.ts";
import { rowOf } from "./list.ts";
import { Occupancy } from "./occupancy.ts";
import type { Workspace } from "./workspace.ts";

export interface ImportReport {
  imported: Installed[];
  failed: { path: string; error: Failure }[];
}

interface ImportOptions {
  strict: boolean;
  accept?: string[];
  signal?: AbortSignal;
}

interface Batch {
  report: ImportReport;
  transaction: Transaction;
  occupancy: Occupancy;
  /** The folders of the skills that have come with a plugin. */
  contributed: Set<string>;
}

function noteSkills({ contributed }: Batch, folder: string, { extension }: Package): void {
  for (const contribution of extension.contributions) {
    if (contribution.kind === "skill" && contribution.file !== undefined) {
      contributed.add(posix.join(folder, posix.dirname(contribution.file)).normalize("NFC"));
    }
  }
}

async function importOne(
  batch: Batch,
  source: Source,
  folder: string,
  { strict, accept }: ImportOptions,
): Promise<void> {
  const { transaction, occupancy } = batch;
  const opened = await openFromSource(source, folder, { strict });
  const { digest } = opened.snapshot;
  // A second run finds the plugin there already, and must not then import its skills one by one.
  if (transaction.ledger.records.get(ledgerKey(opened.extension))?.imported?.digest === digest) {
    noteSkills(batch, folder, opened);
  }
  if (accept !== undefined) {
    assertAccepted(opened, accept);
  }
  const slot = await placePackage(transaction, opened, occupancy);
  batch.report.imported.push(rowOf(slot, "disabled", digest));
  noteSkills(batch, folder, opened);
}

/** Returns the fault of the source that stopped it, if one did. */
async function importEach(
  batch: Batch,
  source: Source,
  found: Found[],
  options: ImportOptions,
): Promise<Refusal | undefined> {
  for (const { folder, kind } of found) {
    if (kind === "skill" && batch.contributed.has(folder.normalize("NFC"))) {
      continue;
    }
    try {
      assertNotCancelled(options.signal);
      await importOne(batch, source, folder, options);
    } catch (error) {
      if (error instanceof Refusal && isSourceFault(error)) {
        return error;
      }
      batch.report.failed.push({ path: displayPath(folder), error: expectedFailure(error) });
      if (error instanceof Refusal) {
        noteRefusal(batch.transaction.workspace, "import", error);
      }
    }
    await batch.transaction.keepLock();
  }
  return undefined;
}

function nothingToImport(name: string, candidates: Found[]): Refusal {
  const hint =
    candidates.length > 0
      ? "Its marketplace lists plugins that are imported one at a time. `plugseal scan <source>` shows how."
      : "Choose a folder that holds skills or plugins.";
  return new Refusal("not-found", `Nothing that can be imported was found in ${name}.`, hint);
}

function stoppedAfter({ imported }: ImportReport, fault: Refusal): Refusal {
  if (imported.length === 0) {
    return fault;
  }
  const kept = `It had imported ${count(imported.length, "extension")} by then, disabled.`;
  return new Refusal(fault.code, `${fault.message} ${kept}`, fault.hint);
}

/**
 * Imports every folder of a source that holds a package, with one in memory at a time. When it is
 * cancelled or the source fails, it commits what it has imported so far, and then throws.
 */
export async function importAll(
  workspace: Workspace,
  source: Source,
  options: ImportOptions,
): Promise<ImportReport> {
  const candidates = await findCandidates(source.tree);
  const found = candidates.filter((each) => !(each.entry || each.source || each.error));
  if (found.length === 0) {
    throw nothingToImport(source.tree.name, candidates);
  }
  const report: ImportReport = { imported: [], failed: [] };
  const fault = await transact(workspace, (transaction) => {
    const occupancy = new Occupancy(workspace, transaction.ledger);
    const batch = { report, transaction, occupancy, contributed: new Set<string>() };
    return importEach(batch, source, found, options);
  });
  if (fault !== undefined) {
    throw stoppedAfter(report, fault);
  }
  return report;
}
