import { agentName } from "../../../../shared/agent-names.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { LeftAlone, Returned, Undoable } from "../../../../shared/inventory.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { withLock } from "../../base/files/lock.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { describeAdopted } from "../../delivery/inventory/list.ts";
import {
  assertStillInstalled,
  returnPlugin,
  tidySwitch,
} from "../../delivery/inventory/take-plugin.ts";
import { assertReturnable, returnSkill } from "../../delivery/inventory/take-skill.ts";
import type { Transaction } from "../../state/change/transaction.ts";
import { type Ledger, readLedger } from "../../state/ledger.ts";
import type { AdoptedFrom, LedgerRecord } from "../../state/ledger-schema.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { SlotIndex } from "../../trust/find.ts";
import type { Context, Plan } from "../decide.ts";
import { disableExtensions } from "../disable.ts";
import { transact } from "../transact.ts";
import { byWorkspace } from "./adopt.ts";
import { removeWithin } from "./remove.ts";

interface Held {
  slot: Slot;
  record: LedgerRecord;
  originals: AdoptedFrom[];
}

async function requireUndoable(workspace: Workspace, ledger: Ledger, name: string): Promise<Held> {
  const slot = new SlotIndex(workspace, ledger).require(name);
  const { record } = slot;
  if (record === undefined || (record.adoptedFrom ?? record.formerPlaces) === undefined) {
    throw new Refusal(
      "not-found",
      `${slot.id} is not an adopted skill or plugin, so it has no original to put back.`,
      suggest("You can remove it.", "remove", slot),
    );
  }
  const { adoptedFrom: originals = [] } = record;
  assertReturnable(workspace, record);
  for (const original of originals) {
    await assertStillInstalled(workspace, record, original);
  }
  return { slot, record, originals };
}

async function handBack(transaction: Transaction, name: string): Promise<[Returned, Held]> {
  const { workspace, ledger, journal } = transaction;
  const undoable = await requireUndoable(workspace, ledger, name);
  const { slot, record, originals } = undoable;
  const earlierData: string[] = [];
  for (const original of originals) {
    const trashed = await returnPlugin(transaction, slot.id, original);
    earlierData.push(...(trashed === undefined ? [] : [trashed]));
  }
  const { trash } = await removeWithin(transaction, slot);
  await returnSkill(transaction, record.formerPlaces ?? []);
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

function stepsOf({ id, originals, places }: Undoable): string[] {
  return [
    ...originals.map(
      ({ agent, key }) => `Switch ${key} on in ${agentName(agent)}, with its data as it now is.`,
    ),
    ...(places.length > 0 ? [`Put ${id} back as it was, in ${places.join(" and ")}.`] : []),
  ];
}

interface Undone {
  returned: Returned[];
  left: LeftAlone[];
}

export async function planUndoingAdoption(
  context: Context,
  wanted: { id: string; personal?: boolean }[],
): Promise<Plan<true, Undone> & { items: Undoable[]; steps: string[] }> {
  const groups: [Workspace, Undoable[]][] = [];
  for (const [workspace, its] of byWorkspace(context.workspace, wanted)) {
    const ledger = readLedger(workspace);
    const held = await Promise.all(its.map(({ id }) => requireUndoable(workspace, ledger, id)));
    groups.push([workspace, [...new Set(held.map(({ record }) => record))].map(describeAdopted)]);
  }

  async function carryOut(): Promise<Undone> {
    const undone: Undone = { returned: [], left: [] };
    for (const [workspace, its] of groups) {
      const skills = its.filter(({ kind }) => kind === "skill").map(refKey);
      if (skills.length > 0) {
        // Their deliveries stand where the originals go.
        await disableExtensions(workspace, skills);
      }
      for (const item of its) {
        try {
          undone.returned.push(await undoAdoption(workspace, refKey(item)));
        } catch (error) {
          undone.left.push({ id: item.id, error: expectedFailure(error) });
        }
      }
    }
    return undone;
  }

  const items = groups.flatMap(([, its]) => its);
  const steps = [
    "Move its own copy to the trash, and forget its approvals, settings and secrets.",
    ...items.flatMap(stepsOf),
  ];
  return { items, steps, carryOut };
}
