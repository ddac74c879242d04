import { SYNC } from "../../../../shared/common-hints.ts";
import { type PlanAction, type PlanStep, placeOfStep } from "../../../../shared/delivery.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { refKey, type Status } from "../../../../shared/workspace.ts";
import { withLock } from "../../base/files/lock.ts";
import type { Workspace } from "../../base/workspace.ts";
import { updateChecks } from "../../state/checks.ts";
import { ledgerKey, readLedger } from "../../state/ledger.ts";
import { listExtensions } from "../../trust/list.ts";
import { syncSteps } from "../sync.ts";
import { type Observation, observe } from "./observe.ts";

const DRIFTED: Status[] = ["changed", "invalid", "missing"];

const NEWS: Partial<Record<PlanAction, string>> = {
  remove: "was withdrawn",
  repair: "was edited or gone, and has been put back as approved",
  conflict: "is in the way of an approved delivery, and was left as it is",
};

function stepLines(step: PlanStep): string[] {
  const news = NEWS[step.action];
  return news === undefined || step.kind === "exclude" ? [] : [`${placeOfStep(step)} ${news}.`];
}

async function extensionLines(workspace: Workspace): Promise<string[]> {
  const ledger = readLedger(workspace);
  return (await listExtensions(workspace, ledger))
    .filter((row) => DRIFTED.includes(row.status) && ledger.records.get(ledgerKey(row))?.enabled)
    .map((row) =>
      `${refKey(row)} is ${row.status}, and so out of service. ${row.namesake ?? ""}`.trim(),
    );
}

/**
 * Syncs, and returns what the user should hear of. A fingerprint counts as settled only if it is
 * the same before and after, so that nothing which the sync did not see is taken for checked.
 */
export async function settle(workspace: Workspace, before: Observation): Promise<string[]> {
  const { steps } = await syncSteps(workspace);
  const stuck = steps.find(({ action, edited }) => action === "conflict" && edited);
  if (stuck !== undefined) {
    const message = `${placeOfStep(stuck)} was edited, and could not be put back. ${stuck.reason}`;
    throw new Refusal("delivery-edited", message, stuck.hint ?? SYNC);
  }
  const { fingerprint: settled } = await observe(workspace);
  if (settled === before.fingerprint) {
    await withLock(workspace.home, () => updateChecks(workspace, { settled }));
  }
  const isNews = steps.some(({ action }) => action !== "conflict");
  return [...(isNews ? await extensionLines(workspace) : []), ...steps.flatMap(stepLines)];
}
