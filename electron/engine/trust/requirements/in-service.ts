import type { ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { Selection } from "../../../../shared/requirements.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { ledgerKey, readLedger } from "../../state/ledger.ts";
import { findSlots, type Slot } from "../../state/workspace/slots.ts";
import { inspectSlot } from "../list.ts";
import { Graph, type Known, requirementsOf } from "./graph.ts";
import { recordedComposites, selectionsAmong } from "./selection.ts";

/** By `ledgerKey`: all that a composite plugin cannot do without, directly or not. */
function neededBy(slot: ExtensionRef, composites: Known[]): Map<string, Known> {
  const graph = new Graph(composites);
  const own = ledgerKey(slot);
  const needed = new Map<string, Known>();
  const reached = new Set(composites.filter((each) => ledgerKey(each) === own));
  for (const plugin of reached) {
    const required = requirementsOf(plugin).filter(({ optional }) => !optional);
    for (const dependency of required.flatMap((each) => graph.resolve(each) ?? [])) {
      reached.add(dependency);
      needed.set(ledgerKey(dependency), dependency);
    }
  }
  return needed;
}

/** Hashes again what the composite plugin requires, since an edit there blocks it too. */
export async function presentSelection(
  workspace: Workspace,
  slot: ExtensionRef,
): Promise<Selection | undefined> {
  const ledger = readLedger(workspace);
  const composites = recordedComposites(ledger);
  const needed = neededBy(slot, composites);
  for (const other of needed.size > 0 ? findSlots(workspace, ledger) : []) {
    const dependency = other.record && needed.get(ledgerKey(other));
    if (dependency !== undefined) {
      dependency.status = (await inspectSlot(workspace, other)).status;
    }
  }
  return selectionsAmong(workspace, composites).get(ledgerKey(slot));
}

export async function assertSelected(workspace: Workspace, slot: Slot): Promise<void> {
  const selection = await presentSelection(workspace, slot);
  const [reason] = selection?.reasons ?? [];
  if (selection !== undefined && reason !== undefined) {
    const message = `${slot.id} is ${selection.state}, and so out of service. ${reason.message}`;
    throw new Refusal("requirement-unmet", message, reason.hint).about({ extension: refKey(slot) });
  }
}
