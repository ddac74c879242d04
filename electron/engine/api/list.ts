import type { ExtensionKind, ExtensionRef } from "../../../shared/extension.ts";
import { partsOffAmong } from "../../../shared/parts-off.ts";
import { type Installed, refKey, type Status } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import { type Ledger, ledgerKey, readLedger } from "../state/ledger.ts";
import { folderOf } from "../state/workspace/installed.ts";
import { slotNamed } from "../trust/find.ts";
import { listExtensions } from "../trust/list.ts";

/** One that is enabled, and kept out of service by its selection, is not listed as enabled. */
function isListedAs(wanted: Status, { status, standing: selection }: Installed): boolean {
  const isKeptOut = selection !== undefined && selection.state !== "selected";
  return status === wanted && !(status === "enabled" && isKeptOut);
}

/**
 * From the ledger, as parsing every skill would make a list slow. An approval of version 1 does not
 * name its parts: then a plugin is read, and a skill is not.
 */
async function withRecordedParts(
  workspace: Workspace,
  ledger: Ledger,
  row: Installed,
): Promise<Installed> {
  const record = row.status === "enabled" ? ledger.records.get(ledgerKey(row)) : undefined;
  const parts = row.declared ? undefined : record?.approval?.parts;
  if (parts === undefined && record?.kind === "plugin") {
    const reader = await import("./parts-off.ts");
    return (await reader.withPartsOff(workspace, ledger, [row]))[0] ?? row;
  }
  return parts?.length ? { ...row, partsOff: partsOffAmong(parts, record?.boundaries) } : row;
}

/** Hashes every byte again. With no status named, `listed` is all of them. */
export async function listInstalled(
  workspace: Workspace,
  only: ExtensionKind | undefined,
  statuses: Status[],
): Promise<{ total: number; listed: Installed[] }> {
  const ledger = readLedger(workspace);
  const rows = await listExtensions(workspace, ledger);
  const all = rows.filter(({ kind }) => kind === (only ?? kind));
  const listed = all.filter(
    (row) => statuses.length === 0 || statuses.some((status) => isListedAs(status, row)),
  );
  const marked = listed.map((row) => withRecordedParts(workspace, ledger, row));
  return { total: all.length, listed: await Promise.all(marked) };
}

export function isEnabledWith(workspace: Workspace, ref: ExtensionRef, digest: string): boolean {
  const { record } = slotNamed(workspace, refKey(ref));
  return record?.enabled === true && record.approval?.digest === digest;
}

export function installedFolder(workspace: Workspace, ref: ExtensionRef): string {
  return folderOf(workspace, slotNamed(workspace, refKey(ref)));
}
