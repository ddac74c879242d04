import { CircleCheck, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import type { AppState } from "../../shared/ipc-results.ts";
import type { Queue, Wait } from "../../shared/waiting.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { LongList } from "../ui/LongList.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Replied } from "../ui/Replied.tsx";
import { Section } from "../ui/Section.tsx";
import { checkAndReport } from "../updates/check-and-report.ts";
import { useChecks } from "../updates/checks-store.ts";
import { useQueue } from "./queue-store.ts";
import { ReviewAll } from "./ReviewAll.tsx";
import { WaitRow } from "./WaitRow.tsx";
import "./WaitingPanel.css";

function keyOf({ extension, message }: Wait): string {
  return JSON.stringify([extension, message]);
}

function NothingWaits(): ReactNode {
  const isChecked = useChecks(({ step }) => step === "checked");
  const updates = isChecked ? "" : " Updates do too, once you check for them.";
  return (
    <EmptyState
      icon={CircleCheck}
      title="Nothing waits for you"
      text={`Changed files, parts to approve and sign-ins appear here.${updates}`}
    />
  );
}

function Lists({ queue, state }: { queue: Queue; state: AppState }): ReactNode {
  const { waiting, leftOff } = queue;
  if (waiting.length + leftOff.length === 0) {
    return <NothingWaits />;
  }
  return (
    <div className="waiting sections panel-padding">
      {waiting.length === 0 ? (
        <NothingWaits />
      ) : (
        <Section heading="h2" title="To decide" note="Worst first">
          <LongList className="card card-rows" items={waiting} keyOf={keyOf}>
            {(wait) => <WaitRow wait={wait} state={state} />}
          </LongList>
        </Section>
      )}
      {leftOff.length > 0 && (
        <Section heading="h2" title="Left off" note="By your choice, and not counted">
          <LongList className="card card-rows" items={leftOff} first={10} keyOf={keyOf}>
            {(wait) => <WaitRow wait={wait} state={state} isLeftOff />}
          </LongList>
        </Section>
      )}
    </div>
  );
}

export function WaitingPanel({ state }: { state: AppState }): ReactNode {
  const reply = useQueue();
  const isChecking = useChecks(({ step }) => step === "checking");
  const toolbar = (
    <>
      {reply.step === "ready" && (
        <ReviewAll waiting={reply.value.waiting} rows={state.extensions} />
      )}
      <Button
        icon={RefreshCw}
        title="Only reads. Nothing updates by itself."
        disabled={isChecking}
        onClick={checkAndReport}
      >
        Check for updates
      </Button>
    </>
  );
  return (
    <Panel title="Waiting" workspace={state.workspace} toolbar={toolbar}>
      <div className="panel-scroll">
        <Replied reply={reply} waiting="Looking for what waits…">
          {(queue) => <Lists queue={queue} state={state} />}
        </Replied>
      </div>
    </Panel>
  );
}
