import { type ReactNode, type SubmitEvent, useId, useState } from "react";
import type { ToolReply } from "../../shared/ipc-results.ts";
import type { ToolDefinition } from "../../shared/runtime.ts";
import { call } from "../state/bridge.ts";
import { type Action, useAction } from "../state/use-action.ts";
import { Button } from "../ui/Button.tsx";
import { Disclosure } from "../ui/Disclosure.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { TextView } from "../viewer/TextView.tsx";
import { sampleInput } from "./sample-input.ts";
import type { ServerRef } from "./use-server-test.ts";
import "../ui/Field.css";

function statusOf(action: Action<ToolReply | null>): string {
  if (action.step !== "done") {
    return action.step === "working" ? "Calling…" : "";
  }
  if (action.value === null) {
    return "You cancelled, so nothing was called.";
  }
  return action.value.isError ? "The tool reported an error." : "The tool answered.";
}

export function CallForm({ target, tool }: { target: ServerRef; tool: ToolDefinition }): ReactNode {
  const [input, setInput] = useState(() => sampleInput(tool.inputSchema));
  const [action, follow] = useAction<ToolReply | null>();
  const inputId = useId();
  const reply = action.step === "done" ? action.value : null;

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void follow(call("callTool", { ...target, tool: tool.name, input }));
  }

  return (
    <form className="server-call stack" onSubmit={submit}>
      {tool.description && (
        <p className="soft">
          <PackageText layout="prose" text={tool.description} />
        </p>
      )}
      <Disclosure header="Input schema" startsOpen={false}>
        <div className="server-output">
          <TextView label="Input schema" text={JSON.stringify(tool.inputSchema, null, 2)} />
        </div>
      </Disclosure>
      <label htmlFor={inputId}>Input, as JSON</label>
      <textarea
        id={inputId}
        className="code-field"
        spellCheck={false}
        maxLength={1_000_000}
        value={input}
        onChange={(event) => setInput(event.target.value)}
      />
      <div className="cluster">
        <Button variant="primary" disabled={action.step === "working"}>
          Call
        </Button>
        <p className="soft" role="status">
          {statusOf(action)}
        </p>
      </div>
      {action.step === "failed" && <FailureNotice error={action.error} />}
      {reply && (
        <div className="server-output card" data-tone={reply.isError ? "danger" : undefined}>
          <TextView label="Result" text={reply.text} />
        </div>
      )}
    </form>
  );
}
