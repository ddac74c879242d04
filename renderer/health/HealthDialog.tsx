import type { ReactNode } from "react";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { Loading } from "../ui/Loading.tsx";
import { Modal } from "../ui/Modal.tsx";
import { DiagnosisReport } from "./DiagnosisReport.tsx";
import { closeHealth, useHealth } from "./health-store.ts";
import { VerdictReport } from "./VerdictReport.tsx";

export function HealthDialog(): ReactNode {
  const state = useHealth();
  if (state.step === "closed") {
    return null;
  }
  return (
    <Modal title={state.tool} size="small" onClose={closeHealth}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long report must scroll by keyboard */}
      <div className="panel-scroll" tabIndex={0}>
        <div className="panel-padding stack" aria-live="polite">
          {state.step === "working" && <Loading>Checking…</Loading>}
          {state.step === "failed" && <FailureNotice error={state.error} />}
          {state.step === "verified" && <VerdictReport {...state.verdict} />}
          {state.step === "diagnosed" && <DiagnosisReport {...state.diagnosis} />}
        </div>
      </div>
      <ActionBar>
        <Button onClick={closeHealth}>Done</Button>
      </ActionBar>
    </Modal>
  );
}
