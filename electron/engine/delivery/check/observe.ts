import type { Workspace } from "../../base/workspace.ts";
import { readChecks } from "../../state/checks.ts";
import { readDeliveries } from "../../state/deliveries.ts";
import { fingerprintOf } from "./fingerprint.ts";

export interface Observation {
  /** Of all that decides what a sync would do to the text that agents read. */
  fingerprint: string;
  /** Whether the delivered text is known to be what Plugseal wrote, even without a sync. */
  isIntact: boolean;
}

/** A copy that is gone says nothing to a model. Only a sync can tell of instructions in a config. */
async function hasNoEdits(workspace: Workspace): Promise<boolean> {
  const { findAt } = await import("../found.ts");
  const { copies, entries } = readDeliveries(workspace);
  return (
    entries.every(({ kind }) => kind !== "instructions") &&
    copies.every((copy) => {
      const found = findAt(copy.path, copy);
      return found === undefined || (found.digest === copy.digest && !found.added?.loaded.length);
    })
  );
}

export async function observe(workspace: Workspace): Promise<Observation> {
  const fingerprint = await fingerprintOf(workspace);
  const isSettled = fingerprint === readChecks(workspace).settled;
  return { fingerprint, isIntact: isSettled || (await hasNoEdits(workspace)) };
}
