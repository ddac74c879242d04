import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import { type Installed, refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import { readLiveHooks, ticketStem } from "../delivery/live-hooks.ts";
import { noteEnding } from "../trust/boundaries.ts";
import { SlotIndex } from "../trust/find.ts";
import { inspectSlot } from "../trust/list.ts";
import { transact } from "./transact.ts";

export function disableExtensions(workspace: Workspace, names: string[]): Promise<Installed[]> {
  return transact(workspace, async ({ ledger, journal, keepLock }) => {
    const rows: Installed[] = [];
    for (const slot of new SlotIndex(workspace, ledger).requireAll(names)) {
      if (slot.record?.enabled) {
        slot.record.enabled = false;
        const detail = { extension: refKey(slot), digest: slot.record.approval?.digest };
        journal.push({ kind: "disabled", detail });
      }
      rows.push(await inspectSlot(workspace, slot));
      await keepLock();
    }
    return rows;
  });
}

export function revokeBoundary(workspace: Workspace, name: string, id: string): Promise<void> {
  return transact(workspace, async ({ ledger, journal }) => {
    const slot = new SlotIndex(workspace, ledger).require(name);
    const approved = slot.record?.boundaries.find((each) => each.id === id);
    // A session that began before an update still runs the hook that the update replaced.
    const lingers = readLiveHooks(workspace)?.some((line) => line.includes(ticketStem(slot, id)));
    if (slot.record === undefined || (approved === undefined && !lingers)) {
      throw new Refusal(
        "not-found",
        `${slot.id} has no approved part named ${id}.`,
        suggest("See its parts.", "show", slot),
      );
    }
    slot.record.boundaries = slot.record.boundaries.filter((each) => each !== approved);
    noteEnding(slot.record, id, "revoke");
    const detail = { extension: refKey(slot), boundary: id, hash: approved?.hash };
    journal.push({ kind: "boundary-revoked", detail });
  });
}
