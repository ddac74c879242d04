import { agentName } from "../../../../shared/agent-names.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { AdoptedPlugin, Returned } from "../../../../shared/inventory.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { withLock } from "../../base/files/lock.ts";
import type { Workspace } from "../../base/workspace.ts";
import { describeAdopted } from "../../delivery/inventory/list.ts";
import {
  assertStillInstalled,
  returnPlugin,
  tidySwitch,
} from "../../delivery/inventory/take-plugin.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import { type Ledger, readLedger } from "../../state/ledger.ts";
import type { AdoptedFrom, LedgerRecord } from "../../state/ledger-schema.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { SlotIndex } from "../../trust/find.ts";
import type { Context, Plan } from "../decide.ts";
import { transact } from "../transact.ts";
import { removeWithin } from "./remove.ts";

interface Undoable {
  slot: Slot;
  record: LedgerRecord;
  originals: AdoptedFrom[];
}

async function requireUndoable(
  workspace: Workspace,
  ledger: Ledger,
  name: string,
): Promise<Undoable> {
  const slot = new SlotIndex(workspace, ledger).require(name);
  const { record } = slot;
  if (record?.adoptedFrom === undefined) {
    throw new Refusal(
      "not-found",
      `${slot.id} was not adopted from an agent's marketplace, so it has no original to switch on.`,
      suggest("You can remove it.", "remove", slot),
    );
  }
  for (const original of record.adoptedFrom) {
    await assertStillInstalled(workspace, record, original);
  }
  return { slot, record, originals: record.adoptedFrom };
}

async function handBack(transaction: Transaction, name: string): Promise<[Returned, Undoable]> {
  const { workspace, ledger, journal } = transaction;
  const undoable = await requireUndoable(workspace, ledger, name);
  const { slot, record, originals } = undoable;
  const earlierData: string[] = [];
  for (const original of originals) {
    const trashed = await returnPlugin(transaction, slot.id, original);
    earlierData.push(...(trashed === undefined ? [] : [trashed]));
  }
  const { trash } = await removeWithin(transaction, slot);
  journal.push({ kind: "adoption-undone", detail: { extension: refKey(slot) } });
  return [{ ...describeAdopted(record), trash, earlierData }, undoable];
}

/** One change puts the original back in service, and takes Plugseal's copy out. */
async function undoAdoption(workspace: Workspace, name: string): Promise<Returned> {
  const [returned, { originals }] = await transact(workspace, (each) => handBack(each, name));
  await withLock(workspace.home, async () => {
    for (const original of originals) {
      await tidySwitch(workspace, original);
    }
  });
  return returned;
}

export async function planUndoingAdoption(
  { workspace }: Context,
  name: string,
): Promise<Plan<true, Returned> & { plugin: AdoptedPlugin; steps: string[] }> {
  const { record, originals } = await requireUndoable(workspace, readLedger(workspace), name);
  const steps = [
    ...originals.map(
      ({ agent, key }) => `Switch ${key} on in ${agentName(agent)}, with its data as it now is.`,
    ),
    "Move Plugseal's copy to the trash, and forget its approvals, settings and secrets.",
  ];
  return { plugin: describeAdopted(record), steps, carryOut: () => undoAdoption(workspace, name) };
}
