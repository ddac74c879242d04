import { type Failure, Refusal } from "../../../shared/failure.ts";
import type { Installed } from "../../../shared/workspace.ts";
import { expectedFailure } from "../files/system-error.ts";
import { openFromSource } from "../formats/package.ts";
import { assertNotCancelled } from "../sources/cancel.ts";
import { displayPath, findPackages } from "../sources/scan.ts";
import type { Source } from "../sources/source.ts";
import { assertAccepted } from "../trust/accept.ts";
import { noteRefusal } from "../trust/journal.ts";
import { transact } from "../trust/transaction.ts";
import { placePackage } from "./import.ts";
import { rowOf } from "./list.ts";
import { Occupancy } from "./occupancy.ts";
import type { Workspace } from "./workspace.ts";

export interface ImportReport {
  imported: Installed[];
  failed: { path: string; error: Failure }[];
}

/**
 * Imports every package of a source that can be, holding one in memory at a time.
 * When cancelled, it commits what it has imported so far.
 */
export async function importAll(
  workspace: Workspace,
  source: Source,
  options: { strict: boolean; accept?: string[]; signal?: AbortSignal },
): Promise<ImportReport> {
  const found = (await findPackages(source.tree)).filter((each) => !each.insidePlugin);
  if (found.length === 0) {
    const message = `Nothing that can be imported was found in ${source.tree.name}.`;
    throw new Refusal("not-found", message, "Choose a folder that holds skills or plugins.");
  }
  return transact(workspace, async (transaction) => {
    const occupancy = new Occupancy(workspace, transaction.ledger);
    const report: ImportReport = { imported: [], failed: [] };
    for (const { folder } of found) {
      try {
        assertNotCancelled(options.signal);
        const opened = await openFromSource(source, folder, { strict: options.strict });
        if (options.accept !== undefined) {
          assertAccepted(opened, options.accept);
        }
        const slot = await placePackage(transaction, opened, occupancy);
        report.imported.push(rowOf(slot, "disabled", opened.snapshot.digest));
      } catch (error) {
        report.failed.push({ path: displayPath(folder), error: expectedFailure(error) });
        if (error instanceof Refusal && error.code !== "cancelled") {
          noteRefusal(workspace, "import", error);
        }
      }
      await transaction.keepLock();
    }
    return report;
  });
}
