import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import type { Installed } from "../../shared/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { summariseChecks } from "./check-summary.ts";
import { checkOf, checkUpdates, useChecks } from "./checks-store.ts";
import "./CheckUpdatesBar.css";

export function CheckUpdatesBar({ rows }: { rows: Installed[] }): ReactNode {
  const checks = useChecks();
  const summary = summariseChecks(rows.map((row) => checkOf(checks, row)));
  return (
    <>
      {checks.step === "failed" && (
        <div className="check-failure">
          <FailureNotice error={checks.error} />
        </div>
      )}
      <div className="check-updates">
        <Button
          size="small"
          icon={RefreshCw}
          title="Only reads. Nothing updates by itself."
          disabled={checks.step === "checking"}
          onClick={checkUpdates}
        >
          Check for updates
        </Button>
        <p className="faint" aria-live="polite">
          {checks.step === "failed" ? "Could not check" : summary}
        </p>
      </div>
    </>
  );
}
