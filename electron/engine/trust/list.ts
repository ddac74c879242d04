import type { Installed, Status } from "../../../shared/workspace.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { Take } from "../base/snapshot/take.ts";
import type { Workspace } from "../base/workspace.ts";
import { assertBuilt, assertSignatureHolds, type CapturedPackage } from "../formats/package.ts";
import { isSwitchedOff } from "../state/codework-settings/declared.ts";
import { type Ledger, ledgerKey, readLedger } from "../state/ledger.ts";
import type { Summary } from "../state/ledger-schema.ts";
import {
  captureInstalled,
  folderOf,
  missing,
  readAsInstalled,
  summarize,
} from "../state/workspace/installed.ts";
import { plainDigest } from "../state/workspace/plain-digest.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import { enabledInPersonal, namesakeText } from "./namesakes.ts";
import type { Known } from "./requirements/graph.ts";
import { recordedSummary, selectionsAmong } from "./requirements/selection.ts";

export function rowOf(
  slot: Slot,
  status: Status,
  digest: string | null,
  summary?: Summary,
): Installed {
  const known = summary ?? slot.record?.approval ?? slot.record?.imported;
  return {
    id: slot.id,
    kind: slot.kind,
    format: known?.format ?? slot.format,
    name: known?.name ?? slot.id,
    description: known?.description ?? "",
    version: known?.version,
    identity: known?.identity,
    status,
    digest,
    approvedDigest: slot.record?.approval?.digest,
    previousDigest: slot.record?.previous?.approval.digest,
    location: slot.location,
    declared: slot.declared && {
      spec: slot.declared.spec.text,
      file: slot.declared.file.path,
      switchedOff: isSwitchedOff(slot.declared),
    },
    inPlace: slot.inPlace || undefined,
  };
}

/** What it was recorded as, if its folder holds just those bytes. Nearly every folder does. */
function unchanged(workspace: Workspace, slot: Slot): Summary | undefined {
  const { record, refusal, inPlace, declared } = slot;
  const expected = record?.approval ?? record?.imported;
  const isPlain = expected !== undefined && !refusal && !inPlace && !declared;
  return isPlain && plainDigest(folderOf(workspace, slot)) === expected.digest
    ? expected
    : undefined;
}

async function summaryOf(slot: Slot, captured: CapturedPackage): Promise<Summary> {
  const known = [slot.record?.approval, slot.record?.imported].find(
    (summary) => summary?.digest === captured.snapshot.digest,
  );
  if (known !== undefined) {
    return known;
  }
  const opened = await readAsInstalled(slot, captured);
  assertSignatureHolds(opened);
  assertBuilt(opened);
  return summarize(opened);
}

function statusOf({ record, declared }: Slot, digest: string): Status {
  if (!record?.enabled || (declared !== undefined && isSwitchedOff(declared))) {
    return "disabled";
  }
  return record.approval?.digest === digest ? "enabled" : "changed";
}

async function inspect(
  workspace: Workspace,
  slot: Slot,
  take?: Take,
): Promise<{ row: Installed; summary?: Summary; captured?: CapturedPackage }> {
  const recorded = slot.record && recordedSummary(slot.record);
  if (!slot.present) {
    const error = slot.declared || slot.inPlace ? missing(slot).toFailure() : undefined;
    return { row: { ...rowOf(slot, "missing", null), error }, summary: recorded };
  }
  const same = unchanged(workspace, slot);
  if (same !== undefined) {
    return { row: rowOf(slot, statusOf(slot, same.digest), same.digest, same), summary: same };
  }
  let digest: string | null = null;
  try {
    const captured = await captureInstalled(workspace, slot, false, take);
    digest = captured.snapshot.digest;
    const summary = await summaryOf(slot, captured);
    return { row: rowOf(slot, statusOf(slot, digest), digest, summary), summary, captured };
  } catch (error) {
    const row = { ...rowOf(slot, "invalid", digest), error: expectedFailure(error) };
    return { row, summary: recorded };
  }
}

/** A broken extension gets a row that says why, and does not affect the others. */
export async function inspectSlot(
  workspace: Workspace,
  slot: Slot,
  take?: Take,
): Promise<Installed> {
  return (await inspect(workspace, slot, take)).row;
}

/** Settings can change a module's options, and so end its approval, while its bytes stay. */
async function withTrust(
  row: Installed,
  slot: Slot,
  captured?: CapturedPackage,
): Promise<Installed> {
  if (row.status !== "enabled" || slot.declared === undefined || captured === undefined) {
    return row;
  }
  const { awaitsTrust } = await import("./native-code.ts");
  try {
    const opened = await readAsInstalled(slot, captured);
    return awaitsTrust(slot.record, opened) ? { ...row, awaitsTrust: true } : row;
  } catch (error) {
    return { ...row, status: "invalid", error: expectedFailure(error) };
  }
}

/** The rows of these slots, and what their plugins were read as. */
export async function inspectAll(
  workspace: Workspace,
  slots: Slot[],
): Promise<{ rows: Installed[]; known: Known[] }> {
  const rows: Installed[] = [];
  const known: Known[] = [];
  for (const slot of slots) {
    const { kind, id, record } = slot;
    const { row, summary: present, captured } = await inspect(workspace, slot);
    // Bytes that nobody approved have no say in what else is in service.
    const summary = record?.enabled ? record.approval : present;
    rows.push(await withTrust(row, slot, captured));
    if (kind === "plugin" && summary !== undefined) {
      known.push({ kind, id, summary, status: row.status, record });
    }
  }
  return { rows, known };
}

/** A composite plugin's selection depends on the other plugins, so for one of those they are hashed too. */
export async function inspectWithSelection(
  workspace: Workspace,
  ledger: Ledger,
  slot: Slot,
): Promise<Installed> {
  const { row, summary } = await inspect(workspace, slot);
  if (summary?.bundle === undefined) {
    return row;
  }
  const plugins = findSlots(workspace, ledger).filter(({ kind }) => kind === "plugin");
  const { known } = await inspectAll(workspace, plugins);
  return { ...row, standing: selectionsAmong(workspace, known).get(ledgerKey(slot)) };
}

function withNamesakes(rows: Installed[], { records }: Ledger): Installed[] {
  const isOut = ({ status, standing }: Installed): boolean =>
    status !== "enabled" || (standing !== undefined && standing.state !== "selected");
  const others = rows.some(isOut) ? enabledInPersonal() : undefined;
  return rows.map((row) =>
    isOut(row) && others?.has(ledgerKey(row))
      ? { ...row, namesake: namesakeText(row, records.get(ledgerKey(row))) }
      : row,
  );
}

export async function listExtensions(
  workspace: Workspace,
  ledger: Ledger = readLedger(workspace),
): Promise<Installed[]> {
  const { rows, known } = await inspectAll(workspace, findSlots(workspace, ledger));
  const selections = selectionsAmong(workspace, known);
  const selected = rows.map((row) => {
    const selection = row.kind === "plugin" ? selections.get(ledgerKey(row)) : undefined;
    return selection === undefined ? row : { ...row, standing: selection };
  });
  return workspace.personal ? selected : withNamesakes(selected, ledger);
}
