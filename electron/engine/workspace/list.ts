import type { Installed, Status } from "../../../shared/workspace.ts";
import { expectedFailure } from "../files/system-error.ts";
import { assertBuilt, assertSignatureHolds, type CapturedPackage } from "../formats/package.ts";
import { type Ledger, readLedger } from "../trust/ledger.ts";
import type { Summary } from "../trust/ledger-schema.ts";
import { captureInstalled, readAsInstalled, summarize } from "./installed.ts";
import { findSlots, type Slot } from "./slots.ts";
import type { Workspace } from "./workspace.ts";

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
    status,
    digest,
    approvedDigest: slot.record?.approval?.digest,
    previousDigest: slot.record?.previous?.approval.digest,
    location: slot.location,
  };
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

function statusOf({ record }: Slot, digest: string): Status {
  if (!record?.enabled) {
    return "disabled";
  }
  return record.approval?.digest === digest ? "enabled" : "changed";
}

/** A broken extension gets a row that says why, and does not affect the others. */
export async function inspectSlot(workspace: Workspace, slot: Slot): Promise<Installed> {
  if (!slot.present) {
    return rowOf(slot, "missing", null);
  }
  let digest: string | null = null;
  try {
    const captured = await captureInstalled(workspace, slot);
    digest = captured.snapshot.digest;
    return rowOf(slot, statusOf(slot, digest), digest, await summaryOf(slot, captured));
  } catch (error) {
    return { ...rowOf(slot, "invalid", digest), error: expectedFailure(error) };
  }
}

export async function listExtensions(
  workspace: Workspace,
  ledger: Ledger = readLedger(workspace),
): Promise<Installed[]> {
  const rows: Installed[] = [];
  for (const slot of findSlots(workspace, ledger)) {
    rows.push(await inspectSlot(workspace, slot));
  }
  return rows;
}
