import type { RulesEdit } from "../../shared/permissions.ts";
import { attempt } from "../state/attempt.ts";
import { showToast } from "../state/toast-store.ts";

/** Resolves to whether the edit was saved. */
export async function editRules(edit: RulesEdit): Promise<boolean> {
  const outcome = await attempt("editRules", edit);
  const isSaved = outcome.ok && outcome.value === "saved";
  if (isSaved) {
    showToast({ tone: "success", message: "Saved your rules. They apply from the next call." });
  }
  return isSaved;
}

export async function revokeRules(name: string): Promise<void> {
  const outcome = await attempt("revokeRules", { name });
  if (outcome.ok) {
    showToast({ tone: "info", message: `${name} can now only tighten your rules.` });
  }
}
