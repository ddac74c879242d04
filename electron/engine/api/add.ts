import { Refusal } from "../../../shared/failure.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Workspace } from "../base/workspace.ts";
import type { Package } from "../formats/package.ts";
import { type DeclaredModule, declaredPlugins } from "../state/codework-settings/declared.ts";
import { asEntry, assertNoLink, declare, ownSettings } from "../state/codework-settings/edit.ts";
import { withDeclaredOptions } from "../state/codework-settings/options.ts";
import { assertSwitchedOn, declaredSlot } from "../state/codework-settings/slots.ts";
import type { Spec } from "../state/codework-settings/spec.ts";
import { readLedger } from "../state/ledger.ts";
import type { Slot } from "../state/workspace/slots.ts";
import type { Consent } from "../trust/approve.ts";
import { SlotIndex } from "../trust/find.ts";
import { type OpenReview, reviewInstalled, reviewPackage } from "../trust/review.ts";
import { enableWithin } from "./activation.ts";
import { renamed } from "./import.ts";
import { type InstallPlan, installApproved, planInstall } from "./install.ts";
import { transact } from "./transact.ts";
import type { Updated } from "./updates/apply.ts";

export interface Addition {
  module: DeclaredModule;
  shown: OpenReview;
  /** Absent for a local module, which is not copied. */
  plan?: InstallPlan;
}

/** The module as it will be declared: a repeat keeps what earlier entries said of it. */
function moduleFor(workspace: Workspace, spec: Spec): DeclaredModule {
  const { modules } = declaredPlugins(workspace);
  const earlier = modules.find((each) => each.spec.identity === spec.identity);
  const file = ownSettings(workspace);
  const terms = earlier ?? { switches: [], options: {}, optionsById: {} };
  return { ...terms, id: spec.id, spec: asEntry(spec, file), file };
}

/** Another version of one package, or another ref of one repository. */
function isSameSource({ declared }: Slot, { identity }: Spec): boolean {
  return declared?.spec.identity.split("#")[0] === identity.split("#")[0];
}

function assertIdIsFree(holder: Slot, { id, spec }: DeclaredModule, force: boolean): void {
  const isReplaceable = force && spec.type !== "local" && !holder.inPlace;
  const isGone = !holder.present && holder.declared === undefined;
  if (!isSameSource(holder, spec) && !isReplaceable && !isGone) {
    throw new Refusal(
      "name-taken",
      `This workspace already has a plugin named ${id}, from ${holder.declared?.spec.text ?? holder.location}.`,
      `Remove that one first: plugseal remove ${refKey(holder)}`,
    );
  }
}

/** Writes nothing. `opened` is what the spec names now. */
export async function planAddition(
  workspace: Workspace,
  spec: Spec,
  opened: Package,
  force: boolean,
): Promise<Addition> {
  const module = moduleFor(workspace, spec);
  const ledger = readLedger(workspace);
  assertNoLink(module.file);
  assertSwitchedOn(module);
  for (const holder of new SlotIndex(workspace, ledger).matches(`plugin:${module.id}`)) {
    assertIdIsFree(holder, module, force);
  }
  if (spec.type === "local") {
    const slot = declaredSlot(workspace, ledger, module);
    return { module, shown: await reviewInstalled(workspace, ledger, slot) };
  }
  const fetched = await withDeclaredOptions(renamed(opened, module.id), module);
  const plan = await planInstall(workspace, fetched, true);
  return { module, plan, shown: plan.replacement ?? reviewPackage(workspace, ledger, fetched) };
}

/** Approves and declares. If the approval is refused, the settings stay as they were. */
export async function applyAddition(
  workspace: Workspace,
  { module, plan }: Addition,
  consent: Consent,
): Promise<Updated> {
  if (plan !== undefined) {
    const installed = await installApproved(workspace, plan, consent);
    await transact(workspace, (transaction) => declare(transaction, module.spec));
    return installed;
  }
  return transact(workspace, async (transaction) => {
    await declare(transaction, module.spec);
    const slot = new SlotIndex(workspace, transaction.ledger).require(`plugin:${module.id}`);
    return { extension: await enableWithin(transaction, slot, consent), trash: null };
  });
}
