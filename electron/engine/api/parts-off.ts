import type { PartsOff } from "../../../shared/parts-off.ts";
import type { Boundary } from "../../../shared/review.ts";
import { type Installed, refKey } from "../../../shared/workspace.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import { examine } from "../review/examine.ts";
import type { Ledger } from "../state/ledger.ts";
import { openInstalled } from "../state/workspace/installed.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import { isApproved } from "../trust/boundaries.ts";

type Part = Pick<Boundary, "id" | "kind" | "hash">;

/** Finding active content reads every file, so it is done once for each version. */
const partsByContent = new Map<string, Part[]>();

/** Undefined if its bytes are no longer those of the row. */
async function partsOf(
  workspace: Workspace,
  slot: Slot,
  digest: string | null,
): Promise<Part[] | undefined> {
  const key = JSON.stringify([refKey(slot), digest, slot.record?.approval?.placement]);
  // Settings can change a declared module's options, and so its hash, while its bytes stay.
  if (slot.declared !== undefined || !partsByContent.has(key)) {
    const opened = await openInstalled(workspace, slot);
    if (opened.snapshot.digest !== digest) {
      return undefined;
    }
    const parts = examine(opened).boundaries.map(({ id, kind, hash }) => ({ id, kind, hash }));
    partsByContent.set(key, parts);
  }
  return partsByContent.get(key);
}

function unapproved({ record }: Slot, parts: Part[]): PartsOff {
  const off: PartsOff = {};
  for (const part of parts) {
    if (part.kind !== "member" && !isApproved(record, part)) {
      off[part.kind] = (off[part.kind] ?? 0) + 1;
    }
  }
  return off;
}

/** Adds to each enabled row what it goes without, whether or not an agent is linked. */
export async function withPartsOff(
  workspace: Workspace,
  ledger: Ledger,
  rows: Installed[],
): Promise<Installed[]> {
  const slots = new Map(findSlots(workspace, ledger).map((slot) => [refKey(slot), slot]));
  const marked: Installed[] = [];
  for (const row of rows) {
    const slot = row.status === "enabled" ? slots.get(refKey(row)) : undefined;
    try {
      const parts = slot && (await partsOf(workspace, slot, row.digest));
      marked.push(slot && parts ? { ...row, partsOff: unapproved(slot, parts) } : row);
    } catch (error) {
      // It broke since it was listed, which the next list says.
      expectedFailure(error);
      marked.push(row);
    }
  }
  return marked;
}
