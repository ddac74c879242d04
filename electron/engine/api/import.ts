import { join } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { type Installed, refKey } from "../../../shared/workspace.ts";
import { exists } from "../base/files/exists.ts";
import { rename } from "../base/files/retry.ts";
import { withStaged } from "../base/files/staging.ts";
import type { Workspace } from "../base/workspace.ts";
import { isSafeId } from "../formats/id.ts";
import { assertBuilt, assertSignatureHolds, type Package } from "../formats/package.ts";
import { formatById } from "../formats/table.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { ledgerKey } from "../state/ledger.ts";
import type { LedgerRecord } from "../state/ledger-schema.ts";
import { forgetCredentials } from "../state/vault/forget.ts";
import { summarize } from "../state/workspace/installed.ts";
import { locationOf, prepareFolders } from "../state/workspace/layout.ts";
import { nameTaken, Occupancy } from "../state/workspace/occupancy.ts";
import { writeOriginFile } from "../state/workspace/origin-file.ts";
import type { Slot } from "../state/workspace/slots.ts";
import { rowOf } from "../trust/list.ts";
import { assertMayImport } from "../trust/policy/admission.ts";
import { checkImportPin } from "../trust/policy/import-pin.ts";
import { transact } from "./transact.ts";

/** The same package under another id. */
export function renamed(opened: Package, id: string | undefined): Package {
  if (id === undefined || id === opened.extension.id) {
    return opened;
  }
  const { canRename, label } = formatById(opened.extension.format);
  if (!canRename) {
    const message = `The id of a ${label} is fixed by its manifest.`;
    throw new Refusal("invalid-package", message, "Import it under its own id.");
  }
  if (!isSafeId(id)) {
    const hint = "Use at most 64 letters, digits and hyphens, such as my-notes.";
    throw new Refusal("unsafe-path", `"${id}" cannot be an id.`, hint);
  }
  return { ...opened, extension: { ...opened.extension, id } };
}

/** Copies the snapshot in, disabled. It never reads the source again. */
export async function placePackage(
  transaction: Transaction,
  opened: Package,
  occupancy: Occupancy,
): Promise<Slot> {
  const { workspace, ledger, log } = transaction;
  const { kind, id, format, placement } = opened.extension;
  assertSignatureHolds(opened);
  assertBuilt(opened);
  await assertMayImport(opened);
  occupancy.assertRoomFor(opened.extension);
  const location = locationOf(opened.extension);
  const path = join(workspace.root, location);
  if (exists(path)) {
    throw nameTaken(opened.extension).about({ extension: refKey(opened.extension) });
  }

  const parent = await prepareFolders(workspace, { kind, id, location });
  await withStaged(parent, opened.snapshot, "writable", async (staged) => {
    writeOriginFile(staged, opened.origin, placement);
    // A newcomer must not inherit the values of a folder that was deleted by hand.
    await forgetCredentials(transaction, opened.extension);
    // A power cut that loses this line leaves a disabled folder, unless a record is waiting for it.
    const flush = ledger.records.has(ledgerKey(opened.extension));
    log.note({ kind: "placed", staged, path, digest: opened.snapshot.digest }, { flush });
    await rename(staged, path);
  });

  const record: LedgerRecord = {
    kind,
    id,
    location,
    origin: opened.origin,
    imported: summarize(opened),
    enabled: false,
    boundaries: [],
  };
  ledger.records.set(ledgerKey(record), record);
  occupancy.add(opened.extension);
  const detail = { extension: refKey(record), digest: opened.snapshot.digest };
  transaction.journal.push({ kind: "imported", detail });
  return { kind, id, location, format, placement, present: true, record };
}

/** `accepted` holds the digests that a person was shown, if they were shown any. */
export function importPackage(
  workspace: Workspace,
  opened: Package,
  accepted?: string[],
): Promise<Installed> {
  return transact(workspace, async (transaction) => {
    checkImportPin(opened, accepted);
    const slot = await placePackage(
      transaction,
      opened,
      new Occupancy(workspace, transaction.ledger),
    );
    return rowOf(slot, "disabled", opened.snapshot.digest);
  });
}
