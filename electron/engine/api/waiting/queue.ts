import type { PlanStep } from "../../../../shared/delivery.ts";
import type { ExtensionRef } from "../../../../shared/extension.ts";
import { suggest } from "../../../../shared/hint.ts";
import { type Queue, WAIT_LABELS } from "../../../../shared/waiting.ts";
import { type Installed, refKey } from "../../../../shared/workspace.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readLedger } from "../../state/ledger.ts";
import { type LeftOff, readLeftOff } from "../../state/left-off.ts";
import { findSlots, type Slot } from "../../state/workspace/slots.ts";
import { approvedBytes } from "../../trust/approved.ts";
import { isApproved } from "../../trust/boundaries.ts";
import { listExtensions } from "../../trust/list.ts";
import { askedBy } from "../parts-off.ts";
import { deliveryWaits, outOfService, stepsToDo } from "./drift.ts";
import { type Need, waitOf } from "./need.ts";
import { partNeeds } from "./parts.ts";
import { setupNeeds } from "./servers.ts";

export { leaveOff } from "./parts.ts";

const WORST_FIRST = Object.keys(WAIT_LABELS);

export interface Known {
  /** A list that was just made, to save hashing everything again. */
  rows?: Installed[];
  /** What a sync has just left undone, to the same end. */
  steps?: PlanStep[];
  /** Those for which a check has found an update. */
  outdated?: ExtensionRef[];
}

type Needs = Record<keyof Queue, Need[]>;

async function needsInService(
  workspace: Workspace,
  slot: Slot,
  digest: string | null,
  leftOff: LeftOff,
): Promise<Needs> {
  const { record } = slot;
  const asked = await askedBy(workspace, slot, digest);
  // It has changed since it was listed, which the next list says.
  if (asked === undefined || !record?.enabled) {
    return { waiting: [], leftOff: [] };
  }
  const needs = partNeeds(record, asked.parts, leftOff);
  const hasServer = asked.parts.some((part) => part.kind === "mcp" && isApproved(record, part));
  if (hasServer || asked.hasOptions) {
    needs.waiting.push(...setupNeeds(await approvedBytes(workspace, slot)));
  }
  return needs;
}

async function needsOf(
  workspace: Workspace,
  row: Installed,
  slot: Slot | undefined,
  leftOff: LeftOff,
): Promise<Needs> {
  const fault = outOfService(row);
  const isServed = row.status === "enabled" && (row.standing?.state ?? "selected") === "selected";
  if (!isServed || slot === undefined) {
    return { waiting: fault === undefined ? [] : [fault], leftOff: [] };
  }
  try {
    return await needsInService(workspace, slot, row.digest, leftOff);
  } catch (error) {
    // One damaged file must not hide what else waits.
    const { message, hint } = expectedFailure(error);
    return { waiting: [{ reason: "invalid", message, hint }], leftOff: [] };
  }
}

function updateOf(row: Installed): Need {
  const hint = suggest("Read what it changes.", "update", row);
  return { reason: "update", message: "An update is available.", hint };
}

/** All that waits for a person in one workspace. It starts nothing, and asks no server. */
export async function readQueue(workspace: Workspace, known: Known = {}): Promise<Queue> {
  const ledger = readLedger(workspace);
  const rows = known.rows ?? (await listExtensions(workspace, ledger));
  const slots = new Map(findSlots(workspace, ledger).map((slot) => [refKey(slot), slot]));
  const outdated = new Set(known.outdated?.map(refKey));
  const leftOff = readLeftOff(workspace);
  const steps = known.steps ?? (await stepsToDo(workspace));
  const queue: Queue = { waiting: deliveryWaits(steps, rows), leftOff: [] };
  for (const row of rows) {
    const needs = await needsOf(workspace, row, slots.get(refKey(row)), leftOff);
    const updates = outdated.has(refKey(row)) ? [updateOf(row)] : [];
    queue.waiting.push(...[...needs.waiting, ...updates].map((need) => waitOf(row, need)));
    queue.leftOff.push(...needs.leftOff.map((need) => waitOf(row, need)));
  }
  queue.waiting.sort((a, b) => WORST_FIRST.indexOf(a.reason) - WORST_FIRST.indexOf(b.reason));
  return queue;
}
