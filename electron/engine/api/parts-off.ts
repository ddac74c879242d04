import { type PartKind, partsOffAmong } from "../../../shared/parts-off.ts";
import type { Boundary } from "../../../shared/review.ts";
import { type Installed, refKey } from "../../../shared/workspace.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import { examine } from "../review/examine.ts";
import type { Ledger } from "../state/ledger.ts";
import { openInstalled } from "../state/workspace/installed.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";

export type Part = Pick<Boundary, "id" | "hash"> & { kind: PartKind };

/** What a version asks of a person, besides a yes to its files. */
export interface Asked {
  parts: Part[];
  hasOptions: boolean;
}

/** Finding active content reads every file, so it is done once for each version. */
const askedByContent = new Map<string, Asked>();

/** Undefined if its bytes no longer have this digest. */
export async function askedBy(
  workspace: Workspace,
  slot: Slot,
  digest: string | null,
): Promise<Asked | undefined> {
  const key = JSON.stringify([refKey(slot), digest, slot.record?.approval?.placement]);
  // Settings can change a declared module's options, and so its hash, while its bytes stay.
  if (slot.declared !== undefined || !askedByContent.has(key)) {
    const opened = await openInstalled(workspace, slot);
    if (opened.snapshot.digest !== digest) {
      return undefined;
    }
    const parts = examine(opened).boundaries.flatMap(({ id, kind, hash }) =>
      kind === "member" ? [] : { id, kind, hash },
    );
    askedByContent.set(key, { parts, hasOptions: Boolean(opened.extension.options?.length) });
  }
  return askedByContent.get(key);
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
      const asked = slot && (await askedBy(workspace, slot, row.digest));
      marked.push(
        slot && asked
          ? { ...row, partsOff: partsOffAmong(asked.parts, slot.record?.boundaries) }
          : row,
      );
    } catch (error) {
      // It broke since it was listed, which the next list says.
      expectedFailure(error);
      marked.push(row);
    }
  }
  return marked;
}
