import { suggest } from "../../shared/hint.ts";
import { installedRows } from "../state/app-store.ts";
import { showToast } from "../state/toast-store.ts";
import { summariseChecks } from "./check-summary.ts";
import { checkOf, checkUpdates, useChecks } from "./checks-store.ts";

/** For the menu, which works where the rows and their results are out of sight. */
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
      const hint = results.some((check) => check?.status === "outdated")
        ? suggest("Updates wait for your review.", "waiting", "--updates")
        : "See Installed, in Skills and Plugins.";
      showToast({ tone: "info", message: `${summary}.`, hint });
    }
  }
}
