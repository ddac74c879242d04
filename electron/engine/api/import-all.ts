import { posix } from "node:path";
import { type Failure, Refusal } from "../../../shared/failure.ts";
import { count } from "../../../shared/wording.ts";
import type { Installed } from "../../../shared/workspace.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import { findCandidates } from "../formats/candidates.ts";
import { openFromSource, type Package } from "../formats/package.ts";
import { displayPath, type Found } from "../formats/survey.ts";
import { assertNotCancelled } from "../sources/cancel.ts";
import { openSource } from "../sources/open.ts";
import type { Source } from "../sources/source.ts";
import { isSourceFault } from "../sources/source-fault.ts";
import { surroundingsOf } from "../sources/surroundings.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { journalRefusals, noteRefusal } from "../state/journal/journal.ts";
import { ledgerKey } from "../state/ledger.ts";
import { Occupancy } from "../state/workspace/occupancy.ts";
import type { Context } from "./decide.ts";
import { importWithin } from "./decisions/import.ts";
import { transact } from "./transact.ts";

export interface ImportReport {
  imported: Installed[];
  failed: { path: string; name?: string; error: Failure }[];
  /** The rest of what a scan lists. None of it is a failure. */
  skipped: { path: string; name?: string; reason: string }[];
}

interface ImportOptions {
  strict: boolean;
  accept?: string[];
  signal?: AbortSignal;
  sourceId?: string;
}

/** A candidate that has been read, or could not be. With neither, there was no need to. */
interface Fetched {
  found: Found;
  opened?: Package;
  error?: unknown;
}

/** What waits in memory is imported once it has this many bytes. */
const GROUP_BYTES = 32 * 1024 * 1024;

interface Batch {
  report: ImportReport;
  options: ImportOptions;
  /** The folders of the skills that have come with a plugin, each with that plugin's id. */
  contributed: Map<string, string>;
}

function noteSkills(
  { contributed }: Batch,
  folder: string,
  { extension, levelsUp = 0 }: Package,
): void {
  const root = posix.join(folder, "../".repeat(levelsUp));
  for (const contribution of extension.contributions) {
    if (contribution.kind === "skill" && contribution.file !== undefined) {
      const skill = posix.join(root, posix.dirname(contribution.file));
      contributed.set(skill.normalize("NFC"), extension.id);
    }
  }
}

function skip({ report }: Batch, { folder, name }: Found, reason: string): void {
  report.skipped.push({ path: displayPath(folder), name, reason });
}

function whyNotOpened({ contributed }: Batch, found: Found): string | undefined {
  if (found.error !== undefined) {
    return found.error.message;
  }
  if (found.source !== undefined) {
    const how = found.listedIn === undefined ? "from there" : "by itself, as an entry";
    return `It is in another repository, ${found.source}. Import it ${how}.`;
  }
  const plugin =
    found.kind === "skill" ? contributed.get(found.folder.normalize("NFC")) : undefined;
  return plugin === undefined ? undefined : `It came with the plugin ${plugin}.`;
}

function whyNotAsEntry({ extension: { contributions } }: Package): string | undefined {
  if (contributions.length === 0) {
    return "It has no part that Plugseal runs or delivers.";
  }
  const onlySkills = contributions.every(({ kind }) => kind === "skill");
  return onlySkills ? "It has only skills, which are imported one by one." : undefined;
}

async function importOne(
  batch: Batch,
  transaction: Transaction,
  occupancy: Occupancy,
  { found, opened, error: failure }: Fetched,
): Promise<void> {
  if (opened === undefined) {
    throw failure;
  }
  const { folder, entry } = found;
  const { accept } = batch.options;
  const reason = entry === undefined ? undefined : whyNotAsEntry(opened);
  if (reason !== undefined) {
    skip(batch, found, reason);
    return;
  }
  const { digest } = opened.snapshot;
  // A second run finds the plugin there already, and must not then import its skills one by one.
  if (transaction.ledger.records.get(ledgerKey(opened.extension))?.imported?.digest === digest) {
    noteSkills(batch, folder, opened);
  }
  try {
    batch.report.imported.push(await importWithin(transaction, opened, accept, occupancy));
    noteSkills(batch, folder, opened);
  } catch (error) {
    // A plugin that policy keeps out must not come in as its skills.
    if (error instanceof Refusal && error.code === "policy-restricted") {
      noteSkills(batch, folder, opened);
    }
    throw error;
  }
}

async function importGroup(
  batch: Batch,
  transaction: Transaction,
  group: Fetched[],
): Promise<void> {
  const occupancy = new Occupancy(transaction.workspace, transaction.ledger);
  for (const fetched of group) {
    const reason = whyNotOpened(batch, fetched.found);
    if (reason !== undefined) {
      skip(batch, fetched.found, reason);
      continue;
    }
    try {
      await importOne(batch, transaction, occupancy, fetched);
    } catch (error) {
      const { folder, name } = fetched.found;
      batch.report.failed.push({ path: displayPath(folder), name, error: expectedFailure(error) });
      if (error instanceof Refusal) {
        noteRefusal(transaction.workspace, "import", error);
      }
    }
    await transaction.keepLock();
  }
}

function sizeOf({ opened }: Fetched): number {
  const files = [...(opened?.snapshot.files.values() ?? [])];
  return files.reduce((sum, { bytes }) => sum + bytes.length, 0);
}

/** Reads while no lock is held. Returns the fault of the source that stopped it, if one did. */
async function importEach(
  workspace: Workspace,
  batch: Batch,
  source: Source,
  candidates: Found[],
): Promise<Refusal | undefined> {
  const { strict, sourceId, signal } = batch.options;
  const reading = { strict, sourceId, surroundings: surroundingsOf(source) };
  const group: Fetched[] = [];
  let bytes = 0;
  async function importWaiting(): Promise<void> {
    bytes = 0;
    if (group.length > 0) {
      await transact(workspace, (transaction) => importGroup(batch, transaction, group.splice(0)));
    }
  }

  for (const found of candidates) {
    const fetched: Fetched = { found };
    try {
      if (whyNotOpened(batch, found) === undefined) {
        assertNotCancelled(signal);
        const { folder, entry } = found;
        fetched.opened = await openFromSource(source, folder, { ...reading, entry });
      }
    } catch (error) {
      if (error instanceof Refusal && isSourceFault(error)) {
        await importWaiting();
        return error;
      }
      fetched.error = error;
    }
    group.push(fetched);
    bytes += sizeOf(fetched);
    if (bytes >= GROUP_BYTES) {
      await importWaiting();
    }
  }
  await importWaiting();
  return undefined;
}

function stoppedAfter({ imported }: ImportReport, fault: Refusal): Refusal {
  if (imported.length === 0) {
    return fault;
  }
  const kept = `It had imported ${count(imported.length, "extension")} by then, disabled.`;
  return new Refusal(fault.code, `${fault.message} ${kept}`, fault.hint);
}

/**
 * Imports the packages that a scan finds in a source, with a group in memory at a time. When it is
 * cancelled or the source fails, it commits what it has imported so far, and then throws.
 */
export async function importAll(
  workspace: Workspace,
  source: Source,
  options: ImportOptions,
): Promise<ImportReport> {
  const candidates = await findCandidates(source.tree);
  if (candidates.length === 0) {
    const message = `Nothing that can be imported was found in ${source.tree.name}.`;
    throw new Refusal("not-found", message, "Choose a folder that holds skills or plugins.");
  }
  const report: ImportReport = { imported: [], failed: [], skipped: [] };
  const batch = { report, options, contributed: new Map<string, string>() };
  const fault = await importEach(workspace, batch, source, candidates);
  if (fault !== undefined) {
    throw stoppedAfter(report, fault);
  }
  return report;
}

export function importAllFrom(
  { workspace, access }: Context,
  text: string,
  { ref, ...options }: Omit<ImportOptions, "signal"> & { ref?: string },
): Promise<ImportReport> {
  return journalRefusals(workspace, "import", async () => {
    const source = await openSource(text, access, ref);
    return importAll(workspace, source, { ...options, signal: access.signal });
  });
}
