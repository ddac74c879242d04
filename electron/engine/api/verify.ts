import { SYNC } from "../../../shared/common-hints.ts";
import type { DeliveryFault } from "../../../shared/delivery.ts";
import { Refusal } from "../../../shared/failure.ts";
import { type Hint, joinHints, suggest } from "../../../shared/hint.ts";
import { count } from "../../../shared/wording.ts";
import type { Installed } from "../../../shared/workspace.ts";
import { lineEndingsOnly, ONLY_LINE_ENDINGS } from "../base/snapshot/line-endings.ts";
import { takeForComparing } from "../base/snapshot/on-disk.ts";
import type { Workspace } from "../base/workspace.ts";
import { deliveryFaults } from "../delivery/faults.ts";
import { readLedger } from "../state/ledger.ts";
import { readSealed } from "../state/store.ts";
import { captureInstalled } from "../state/workspace/installed.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import { inspectSlot } from "../trust/list.ts";
import { differenceOf, notInstalled } from "../trust/team/compare.ts";
import { readLockfile } from "../trust/team/lockfile.ts";
import { checkedFingerprint } from "../trust/team/review-record.ts";
import { teamFaultOf } from "./verify-team.ts";

export interface Fault extends Pick<Installed, "kind" | "id"> {
  code:
    | "changed"
    | "missing"
    | "invalid"
    | "sealed-copy-damaged"
    | "extra"
    | "different"
    | "unreviewed"
    | "policy";
  message: string;
}

export interface Verification {
  extensions: Installed[];
  faults: Fault[];
  deliveryFaults: DeliveryFault[];
  /** Whether a lockfile was compared with. */
  locked: boolean;
  /** Absent when the workspace passed. */
  refusal?: Refusal;
}

export async function faultOf(
  workspace: Workspace,
  slot: Slot,
  row: Installed,
): Promise<Pick<Fault, "code" | "message"> | undefined> {
  if (row.status === "missing") {
    const message = row.error?.message ?? `The folder ${row.location} is missing.`;
    return { code: "missing", message };
  }
  if (row.error !== undefined) {
    return { code: "invalid", message: row.error.message };
  }
  if (!slot.record?.enabled || slot.record.approval === undefined) {
    return undefined;
  }
  const sealed = await readSealed(workspace.home, slot.record.approval, takeForComparing);
  if (row.status === "changed") {
    const { snapshot } = await captureInstalled(workspace, slot);
    const what = sealed && lineEndingsOnly(sealed, snapshot) ? "Only line endings" : "Its files";
    return { code: "changed", message: `${what} differ from what was approved.` };
  }
  const message = "Its sealed copy is damaged or gone. Enable it again to repair that.";
  return sealed === undefined ? { code: "sealed-copy-damaged", message } : undefined;
}

function nextStep(fault: Fault, locked: boolean): Hint {
  const isConverted = fault.code === "different" && fault.message.startsWith(ONLY_LINE_ENDINGS);
  if ((fault.code === "missing" && locked) || isConverted) {
    return suggest("Restore what is locked.", "install");
  }
  return suggest("Start with its review.", "review", fault);
}

function verdict(
  { extensions, faults, deliveryFaults: undelivered, locked }: Verification,
  reviewers: string[],
): Refusal | undefined {
  const [first] = faults;
  if (first !== undefined) {
    return new Refusal(
      "not-verified",
      `${count(faults.length, "extension")} failed verification.`,
      nextStep(first, locked),
    );
  }
  if (undelivered.length > 0) {
    return new Refusal(
      "not-verified",
      `${count(undelivered.length, "delivery", "deliveries")} failed verification.`,
      joinHints(suggest("See what a sync would do.", "plan"), SYNC),
    );
  }
  const compared = extensions.some((row) => row.status === "enabled" || reviewers.length > 0);
  if (!locked && !compared) {
    return new Refusal(
      "nothing-to-verify",
      "Nothing is enabled or locked in this workspace, so there is nothing to compare with.",
      "Enable an extension first, or choose the workspace with -C or --global.",
    );
  }
  return undefined;
}

/** What a verification compared, in words. */
export function covered({ extensions, locked }: Verification, reviewed: boolean): string {
  if (!locked && !reviewed) {
    return count(extensions.filter((row) => row.status === "enabled").length, "enabled extension");
  }
  const against = [locked && "the lockfile", reviewed && "signed reviews"].filter(Boolean);
  return `${count(extensions.length, "extension")} against ${against.join(" and ")}`;
}

/**
 * Compares every installed byte with what was approved, locked and signed by one of the given
 * reviewers, and gives each extension's first fault. Writes nothing.
 */
export async function verifyWorkspace(
  workspace: Workspace,
  fingerprints: string[] = [],
): Promise<Verification> {
  const reviewers = fingerprints.map(checkedFingerprint);
  const lockfile = readLockfile(workspace);
  const slots = findSlots(workspace, readLedger(workspace));
  const extensions: Installed[] = [];
  const faults: Fault[] = [];
  for (const slot of slots) {
    const row = await inspectSlot(workspace, slot);
    const fault =
      (await faultOf(workspace, slot, row)) ??
      (lockfile && (await differenceOf(workspace, lockfile, slot, row))) ??
      (await teamFaultOf(workspace, slot, reviewers));
    extensions.push(row);
    if (fault !== undefined) {
      faults.push({ id: row.id, kind: row.kind, ...fault });
    }
  }
  faults.push(...(lockfile ? notInstalled(lockfile, slots) : []));
  const verification = {
    extensions,
    faults,
    deliveryFaults: await deliveryFaults(workspace),
    locked: lockfile !== undefined,
  };
  return { ...verification, refusal: verdict(verification, reviewers) };
}
