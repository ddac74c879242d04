import type { Standing } from "../../../../shared/closure.ts";
import type { ExtensionRef } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { ledgerKey, readLedger } from "../../state/ledger.ts";
import { findSlots, type Slot } from "../../state/workspace/slots.ts";
import { inspectSlot } from "../list.ts";
import { Graph, type Known, requirementsOf } from "./graph.ts";
import { recordedBundles, standingsAmong } from "./selection.ts";

/** By `ledgerKey`: all that a bundle cannot do without, directly or not. */
function neededBy(slot: ExtensionRef, bundles: Known[]): Map<string, Known> {
  const graph = new Graph(bundles);
  const own = ledgerKey(slot);
  const needed = new Map<string, Known>();
  const reached = new Set(bundles.filter((each) => ledgerKey(each) === own));
  for (const plugin of reached) {
    const required = requirementsOf(plugin).filter(({ optional }) => !optional);
    for (const dependency of required.flatMap((each) => graph.resolve(each) ?? [])) {
      reached.add(dependency);
      needed.set(ledgerKey(dependency), dependency);
    }
  }
  return needed;
}

/** Hashes again what the bundle requires, since an edit there blocks it too. */
export async function presentStanding(
  workspace: Workspace,
  slot: ExtensionRef,
): Promise<Standing | undefined> {
  const ledger = readLedger(workspace);
  const bundles = recordedBundles(ledger);
  const needed = neededBy(slot, bundles);
  for (const other of needed.size > 0 ? findSlots(workspace, ledger) : []) {
    const dependency = other.record && needed.get(ledgerKey(other));
    if (dependency !== undefined) {
      dependency.status = (await inspectSlot(workspace, other)).status;
    }
  }
  return standingsAmong(workspace, bundles).get(ledgerKey(slot));
}

export async function assertSelected(workspace: Workspace, slot: Slot): Promise<void> {
  const standing = await presentStanding(workspace, slot);
  const [reason] = standing?.reasons ?? [];
  if (standing !== undefined && reason !== undefined) {
    const message = `${slot.id} is ${standing.state}, and so out of service. ${reason.message}`;
    throw new Refusal("requirement-unmet", message, reason.hint).about({ extension: refKey(slot) });
  }
}
