import type { Take } from "../../base/snapshot/take.ts";
import type { Workspace } from "../../base/workspace.ts";
import { capturePackage, type Package } from "../../formats/package.ts";
import { snapshotTree } from "../../sources/snapshot-tree.ts";
import type { Approval } from "../ledger-schema.ts";
import { readSealed } from "../store.ts";
import { readAsInstalled } from "./installed.ts";
import type { Slot } from "./slots.ts";

/** The sealed copy of an approval, read as the extension of this slot. */
export async function openSealed(
  workspace: Workspace,
  slot: Slot,
  approval: Approval,
  take?: Take,
): Promise<Package | undefined> {
  const sealed = await readSealed(workspace.home, approval, take);
  if (sealed === undefined) {
    return undefined;
  }
  // Another version may load another file.
  const module = approval.placement?.module;
  const placement =
    slot.placement?.module === module ? slot.placement : { ...slot.placement, module };
  const captured = await capturePackage(snapshotTree(slot.id, sealed), {
    kind: slot.kind,
    placement,
    take: async () => sealed,
  });
  return readAsInstalled({ ...slot, placement }, captured);
}
