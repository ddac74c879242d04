import {
  restoreOrForget,
  reviewAndApprove,
  reviewAndEnable,
} from "../../../../shared/common-hints.ts";
import type { Hint } from "../../../../shared/hint.ts";
import { partTitle } from "../../../../shared/part-names.ts";
import { count } from "../../../../shared/wording.ts";
import { type Installed, refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { examine } from "../../review/examine.ts";
import { Served } from "../../runtime/served.ts";
import { ledgerKey, readLedger } from "../../state/ledger.ts";
import { findSlots, type Slot } from "../../state/workspace/slots.ts";
import { type Approved, approvedExtension, type Sealed, serversOf } from "../../trust/approved.ts";
import { meanwhile } from "../../trust/blocker.ts";
import { isApproved } from "../../trust/boundaries.ts";
import { inspectSlot, listExtensions } from "../../trust/list.ts";
import { keepsItsId, namesakeNotice } from "../../trust/namesakes.ts";
import { faultOf } from "../verify.ts";
import { attempt, type Check, FIX } from "./check.ts";
import { checkOtherAccess } from "./confinement.ts";
import { checkProgram } from "./program.ts";
import { checkServer } from "./server.ts";

function checkBoundaries(sealed: Approved<Sealed>): Check[] {
  const key = refKey(sealed);
  return examine(sealed.content)
    .boundaries.filter((boundary) => !isApproved(sealed.record, boundary))
    .map(({ id }) => ({
      id: `boundary/${key}/${id}`,
      status: "warning",
      message: [
        `${partTitle(id)} of ${sealed.id} is not approved, and so is not in use.`,
        meanwhile(sealed, id),
      ]
        .filter(Boolean)
        .join(" "),
      hint: reviewAndApprove(sealed, id),
    }));
}

function repairOf(row: Installed): Hint {
  if (row.status === "missing" && row.error === undefined) {
    return restoreOrForget(row, row.approvedDigest !== undefined);
  }
  return row.error?.hint ?? reviewAndEnable(row);
}

async function checkExtension(
  workspace: Workspace,
  slot: Slot,
  id: string,
  served: Served,
): Promise<Check[]> {
  const row = await inspectSlot(workspace, slot);
  const fault = await faultOf(workspace, slot, row);
  if (fault !== undefined) {
    // With the installed files as approved, only the sealed copy can be at fault.
    const hint = row.status === "enabled" ? FIX : repairOf(row);
    return [{ id, status: "failed", message: `${slot.id}: ${fault.message}`, hint }];
  }
  if (row.status === "disabled") {
    return [{ id, status: "ok", message: `${slot.id} is disabled.` }];
  }
  const checks: Check[] = [
    { id, status: "ok", message: `${slot.id} is enabled, and its sealed copy is intact.` },
  ];
  const sealed = await approvedExtension(workspace, slot);
  checks.push(...checkBoundaries(sealed), ...checkOtherAccess(sealed));
  checks.push(...(await checkProgram(sealed, served)));
  for (const contribution of serversOf(sealed.content)) {
    checks.push(...checkServer(sealed, contribution));
  }
  return checks;
}

/** Where Personal's extension serves in place of the project's. */
async function checkNamesakes(workspace: Workspace): Promise<Check[]> {
  const { records } = readLedger(workspace);
  return (await listExtensions(workspace))
    .filter((row) => row.namesake !== undefined && !keepsItsId(records.get(ledgerKey(row))))
    .map((row) => {
      const { message, hint } = namesakeNotice(row, undefined);
      return { id: `namesake/${refKey(row)}`, status: "warning", message, hint };
    });
}

export async function checkExtensions(workspace: Workspace): Promise<Check[]> {
  const slots = findSlots(workspace, readLedger(workspace));
  const message = `${workspace.name} has ${count(slots.length, "extension")}, and its ledger can be read.`;
  const checks: Check[] = [{ id: "extensions", status: "ok", message }];
  const served = new Served(workspace);
  for (const slot of slots) {
    const id = `extension/${refKey(slot)}`;
    checks.push(...(await attempt(id, () => checkExtension(workspace, slot, id, served))));
  }
  return [...checks, ...(await checkNamesakes(workspace))];
}
