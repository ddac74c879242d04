import type { UpdateCheck } from "../../shared/discovery.ts";
import { type Hint, suggest } from "../../shared/hint.ts";
import { installedRows } from "../state/app-store.ts";
import { useNavigation } from "../state/navigation-store.ts";
import { showToast } from "../state/toast-store.ts";
import { summariseChecks } from "./check-summary.ts";
import { checkOf, checkUpdates, useChecks } from "./checks-store.ts";

function whereToSee(results: (UpdateCheck | undefined)[]): Hint | undefined {
  const has = (status: UpdateCheck["status"]): boolean =>
    results.some((check) => check?.status === status);
  if (has("outdated") && useNavigation.getState().panel !== "waiting") {
    return suggest("Updates wait for your review.", "waiting", "--updates");
  }
  return has("unknown") ? "Installed, in Skills and Plugins, says why a check failed." : undefined;
}

/** For the menu and the queue, which work where the rows and their results are out of sight. */
export async function checkAndReport(): Promise<void> {
  await checkUpdates();
  const checks = useChecks.getState();
  if (checks.step === "failed") {
    const { message, hint } = checks.error;
    showToast({ tone: "danger", message: `Could not check. ${message}`, hint });
  } else if (checks.step === "checked") {
    const results = installedRows().map((row) => checkOf(checks, row));
    const summary = summariseChecks(results);
    if (summary === "") {
      showToast({ tone: "info", message: "Nothing here follows a source that can change." });
    } else {
      showToast({ tone: "info", message: `${summary}.`, hint: whereToSee(results) });
    }
  }
}
