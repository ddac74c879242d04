import { CircleStop, Play } from "lucide-react";
import type { ReactNode } from "react";
import type { ServerTest } from "../../shared/ipc-results.ts";
import type { ToolList } from "../../shared/runtime.ts";
import { withheldInWords } from "../../shared/server-list.ts";
import { count } from "../../shared/wording.ts";
import { attempt } from "../state/attempt.ts";
import { call } from "../state/bridge.ts";
import { useAction } from "../state/use-action.ts";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { Replied } from "../ui/Replied.tsx";
import { Section } from "../ui/Section.tsx";
import { OfferedTools } from "./OfferedTools.tsx";
import { ServerLog } from "./ServerLog.tsx";
import { type ServerRef, useServerTest } from "./use-server-test.ts";
import { WhoAsks } from "./WhoAsks.tsx";
import { WithheldTools } from "./WithheldTools.tsx";

function statusOf(tools: ToolList | undefined): string {
  if (tools === undefined) {
    return "Not running";
  }
  const withheld = tools.withheld.length > 0 ? `, ${tools.withheld.length} withheld` : "";
  return `Running: ${count(tools.offered.length, "tool")} offered${withheld}`;
}

function Approval({ target, tools }: { target: ServerRef; tools: ToolList }): ReactNode {
  const amount = withheldInWords(tools);
  if (amount !== undefined) {
    return <WithheldTools target={target} tools={tools} amount={amount} />;
  }
  return (
    <WhoAsks
      asks={tools.asks}
      always={tools.always}
      onChoose={(asks) => attempt("approveTools", { ...target, hash: tools.hash, asks })}
    />
  );
}

function Test({ target, test }: { target: ServerRef; test: ServerTest }): ReactNode {
  const { tools, ended, log } = test;
  const [start, follow] = useAction<null>();
  const isStarting = start.step === "working";
  const error = start.step === "failed" ? start.error : ended;
  return (
    <>
      <div className="server-status card card-row" data-tone={tools ? "success" : "neutral"}>
        <p className="card-row-main" role="status">
          {isStarting ? "Starting…" : statusOf(tools)}
        </p>
        {tools ? (
          <Button icon={CircleStop} onClick={() => attempt("stopServer", target)}>
            Stop
          </Button>
        ) : (
          <Button
            icon={Play}
            disabled={isStarting}
            onClick={() => follow(call("startServer", target))}
          >
            Start
          </Button>
        )}
      </div>
      {error && !isStarting && <FailureNotice error={error} />}
      {tools && <Approval target={target} tools={tools} />}
      {tools && tools.offered.length > 0 && <OfferedTools target={target} tools={tools.offered} />}
      {(tools || log.length > 0) && (
        <ServerLog key={error?.code} lines={log} isRedacted startsOpen={error !== undefined} />
      )}
    </>
  );
}

export function TestSection({ target }: { target: ServerRef }): ReactNode {
  const reply = useServerTest(target);
  return (
    <Section
      heading="h4"
      repeats
      title="Test"
      note="Runs it for this window only. Its calls are real."
    >
      <Replied reply={reply} waiting="Checking…">
        {(test) => <Test target={target} test={test} />}
      </Replied>
    </Section>
  );
}
