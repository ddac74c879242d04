import { join } from "node:path";
import { Refusal } from "../../../shared/failure.ts";
import { type Installed, refKey } from "../../../shared/workspace.ts";
import { rename } from "../files/retry.ts";
import { removeTree, withStaged } from "../files/staging.ts";
import { isSafeId } from "../formats/id.ts";
import { assertBuilt, assertSignatureHolds, type Package } from "../formats/package.ts";
import { formatById } from "../formats/table.ts";
import { assertMayImport } from "../policy/admission.ts";
import { checkImportPin } from "../policy/import-pin.ts";
import { ledgerKey, readLedger, writeLedger } from "../trust/ledger.ts";
import type { LedgerRecord } from "../trust/ledger-schema.ts";
import { type Transaction, transact } from "../trust/transaction.ts";
import { forgetCredentials } from "../vault/forget.ts";
import { summarize } from "./installed.ts";
import { exists, locationOf, type Place, prepareFolders } from "./layout.ts";
import { rowOf } from "./list.ts";
import { nameTaken, Occupancy } from "./occupancy.ts";
import { writeOriginFile } from "./origin-file.ts";
import type { Slot } from "./slots.ts";
import type { Workspace } from "./workspace.ts";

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

/**
 * Moves a folder into its place, which it returns. An approval left by a folder that was
 * deleted by hand is cleared first, or a crash just after the move would bring the newcomer up enabled.
 */
export async function publishFolder(
  transaction: Transaction,
  ref: Place,
  move: (target: string) => Promise<void>,
): Promise<string> {
  const { workspace, ledger } = transaction;
  const target = join(workspace.root, ref.location);
  if (ledger.records.get(ledgerKey(ref))?.approval === undefined) {
    await move(target);
    return target;
  }
  const before = readLedger(workspace);
  const cleared = { ...before, records: new Map(before.records) };
  cleared.records.delete(ledgerKey(ref));
  await writeLedger(workspace, cleared);
  try {
    await move(target);
  } catch (error) {
    await writeLedger(workspace, before);
    throw error;
  }
  transaction.undo.push(() => writeLedger(workspace, before));
  return target;
}

/** Copies the snapshot in, disabled. It never reads the source again. */
export async function placePackage(
  transaction: Transaction,
  opened: Package,
  occupancy: Occupancy,
): Promise<Slot> {
  const { workspace, ledger } = transaction;
  const { kind, id, format, placement } = opened.extension;
  assertSignatureHolds(opened);
  assertBuilt(opened);
  await assertMayImport(opened);
  occupancy.assertRoomFor(opened.extension);
  const location = locationOf(opened.extension);
  if (exists(join(workspace.root, location))) {
    throw nameTaken(opened.extension).about({ extension: refKey(opened.extension) });
  }

  const place = { kind, id, location };
  await withStaged(
    prepareFolders(workspace, place),
    opened.snapshot,
    "writable",
    async (staged) => {
      writeOriginFile(staged, opened.origin, placement);
      // A newcomer must not inherit the values of a folder that was deleted by hand.
      await forgetCredentials(transaction, opened.extension);
      return publishFolder(transaction, place, (target) => rename(staged, target));
    },
  );
  transaction.undo.push(() => removeTree(join(workspace.root, location)));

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
