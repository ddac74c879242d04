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
    const summary = summariseChecks(installedRows().map((row) => checkOf(checks, row)));
    if (summary === "") {
      showToast({ tone: "info", message: "Nothing here follows a source that can change." });
    } else {
      showToast({
        tone: "info",
        message: `${summary}.`,
        hint: "See Installed, in Skills and Plugins.",
      });
    }
  }
}
