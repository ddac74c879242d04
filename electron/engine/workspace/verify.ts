import { Refusal } from "../../../shared/failure.ts";
import { count } from "../../../shared/wording.ts";
import { type Installed, refKey } from "../../../shared/workspace.ts";
import { lineEndingsOnly } from "../review/line-endings.ts";
import { readLedger } from "../trust/ledger.ts";
import { readSealed } from "../trust/store.ts";
import { captureInstalled } from "./installed.ts";
import { inspectSlot } from "./list.ts";
import { findSlots, type Slot } from "./slots.ts";
import type { Workspace } from "./workspace.ts";

export interface Fault extends Pick<Installed, "kind" | "id"> {
  code: "changed" | "missing" | "invalid" | "sealed-copy-damaged";
  message: string;
}

export interface Verification {
  extensions: Installed[];
  faults: Fault[];
  /** Absent when the workspace passed. */
  refusal?: Refusal;
}

export async function faultOf(
  workspace: Workspace,
  slot: Slot,
  row: Installed,
): Promise<Pick<Fault, "code" | "message"> | undefined> {
  if (row.status === "missing") {
    return { code: "missing", message: `The folder ${row.location} is missing.` };
  }
  if (row.error !== undefined) {
    return { code: "invalid", message: row.error.message };
  }
  if (!slot.record?.enabled || slot.record.approval === undefined) {
    return undefined;
  }
  const sealed = await readSealed(workspace.home, slot.record.approval);
  if (row.status === "changed") {
    const { snapshot } = await captureInstalled(workspace, slot);
    const what = sealed && lineEndingsOnly(sealed, snapshot) ? "Only line endings" : "Its files";
    return { code: "changed", message: `${what} differ from what was approved.` };
  }
  const message = "Its sealed copy is damaged or gone. Enable it again to repair that.";
  return sealed === undefined ? { code: "sealed-copy-damaged", message } : undefined;
}

function verdict(extensions: Installed[], faults: Fault[]): Refusal | undefined {
  const [first] = faults;
  if (first !== undefined) {
    return new Refusal(
      "not-verified",
      `${count(faults.length, "extension")} failed verification.`,
      `Start with: plugseal review ${refKey(first)}`,
    );
  }
  if (!extensions.some((row) => row.status === "enabled")) {
    return new Refusal(
      "nothing-to-verify",
      "Nothing is enabled in this workspace, so there is nothing to compare with.",
      "Enable an extension first, or choose the workspace with -C or --global.",
    );
  }
  return undefined;
}

/** Compares every installed byte, and every sealed copy, with what was approved. Writes nothing. */
export async function verifyWorkspace(workspace: Workspace): Promise<Verification> {
  const extensions: Installed[] = [];
  const faults: Fault[] = [];
  for (const slot of findSlots(workspace, readLedger(workspace))) {
    const row = await inspectSlot(workspace, slot);
    const fault = await faultOf(workspace, slot, row);
    extensions.push(row);
    if (fault !== undefined) {
      faults.push({ id: row.id, kind: row.kind, ...fault });
    }
  }
  return { extensions, faults, refusal: verdict(extensions, faults) };
}
