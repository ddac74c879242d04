import type { Workspace } from "../../base/workspace.ts";
import { checkUnfinished } from "./changes.ts";
import { attempt, type Check } from "./check.ts";
import { checkConfinement } from "./confinement.ts";
import { checkDeliveries } from "./delivery.ts";
import { checkEntries } from "./entries.ts";
import { checkExtensions } from "./extensions.ts";
import { checkLeftovers } from "./leftovers.ts";
import { checkManagedPolicy, checkRules } from "./policy.ts";
import { checkHome, checkJournal, checkPreferences } from "./state.ts";
import { checkVault } from "./vault.ts";

/** Each only reads. One that throws fails under its key here. */
const CHECKS: Record<string, (workspace: Workspace) => Check[] | Promise<Check[]>> = {
  home: checkHome,
  unfinished: checkUnfinished,
  preferences: checkPreferences,
  journal: checkJournal,
  vault: checkVault,
  confinement: checkConfinement,
  extensions: checkExtensions,
  delivery: checkDeliveries,
  launcher: checkEntries,
  leftovers: checkLeftovers,
  rules: checkRules,
  policy: checkManagedPolicy,
};

export async function runChecks(workspace: Workspace): Promise<Check[]> {
  const checks: Check[] = [];
  for (const [id, check] of Object.entries(CHECKS)) {
    checks.push(...(await attempt(id, () => check(workspace))));
  }
  return checks;
}
