import { CircleStop, Play } from "lucide-react";
import { type ReactNode, type SubmitEvent, useEffect } from "react";
import type { ExtensionRef } from "../../shared/extension.ts";
import type { ProgramRun, RunEnding } from "../../shared/ipc-results.ts";
import { attempt } from "../state/attempt.ts";
import { call } from "../state/bridge.ts";
import { useAction } from "../state/use-action.ts";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { RunReport } from "./RunReport.tsx";
import type { Invocation } from "./runnable.ts";

const ENDINGS: Record<RunEnding["type"], string> = {
  answered: "It answered.",
  faulted: "It answered with an error.",
  failed: "The run failed.",
  declined: "You cancelled, so nothing ran.",
  stopped: "You stopped it.",
};

interface RunFormProps {
  target: ExtensionRef;
  description: string;
  invocation: Invocation;
  /** The fields. */
  children: ReactNode;
}

export function RunForm({ target, description, invocation, children }: RunFormProps): ReactNode {
  const [action, follow] = useAction<ProgramRun>();
  const isRunning = action.step === "working";

  // Stop and the answer leave the page with this form, so the run ends with it too.
  const { kind, id } = target;
  useEffect(() => {
    return isRunning ? (): void => void call("stopProgram", { kind, id }) : undefined;
  }, [isRunning, kind, id]);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    // Enter in a form's only field submits it, whatever its button says.
    if (!isRunning) {
      void follow(call("runProgram", { ref: target, invocation }));
    }
  }

  return (
    <form className="stack" onSubmit={submit}>
      <p className="soft">
        <PackageText layout="prose" text={description} />
      </p>
      {children}
      <div className="cluster">
        <Button variant="primary" icon={Play} disabled={isRunning}>
          Run
        </Button>
        <Button
          icon={CircleStop}
          disabled={!isRunning}
          onClick={() => attempt("stopProgram", target)}
        >
          Stop
        </Button>
        <p className="soft" role="status">
          {isRunning && "Running…"}
          {action.step === "done" && ENDINGS[action.value.ending.type]}
        </p>
      </div>
      {action.step === "failed" && <FailureNotice error={action.error} />}
      {action.step === "done" && <RunReport run={action.value} />}
    </form>
  );
}
