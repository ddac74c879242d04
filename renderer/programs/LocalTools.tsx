import { CircleCheck, CircleDashed } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import type { AuditedTools } from "../../shared/ipc-results.ts";
import type { ToolHookState, ToolState } from "../../shared/local-tool.ts";
import { templateLine } from "../../shared/local-tool-text.ts";
import { partTitle } from "../../shared/part-names.ts";
import type { ToolDefinition } from "../../shared/runtime.ts";
import type { Installed } from "../../shared/workspace.ts";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { Badge } from "../ui/Badge.tsx";
import { LongList } from "../ui/LongList.tsx";
import { NextStep } from "../ui/NextStep.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Replied } from "../ui/Replied.tsx";
import { Section } from "../ui/Section.tsx";
import { ToolRunner } from "./ToolRunner.tsx";

const STATES: Record<ToolState | ToolHookState, string> = {
  ready: "Ready",
  platform_mismatch: "Not for this system",
  runtime_missing: "Runtime missing",
  pending_approval: "Not approved",
  hash_drift: "Contract changed",
  revoked: "Revoked",
  dormant: "Approved, dormant",
  approved_not_staged: "Sealed copy gone",
  audit_failure: "Sealed copy damaged",
  tool_unavailable: "Its tool is not ready",
};

function States({ tools, hooks }: AuditedTools): ReactNode {
  return (
    <Section title="Tools and hooks" note="The sealed copy has just been hashed again.">
      <LongList className="card card-rows" items={[...tools, ...hooks]}>
        {({ boundary, state, reason }) => (
          <div className="card-row">
            <div className="card-row-main">
              <code>
                <PackageText text={partTitle(boundary)} />
              </code>
              {reason && (
                <p className="faint">
                  <NextStep hint={reason} />
                </p>
              )}
            </div>
            <Badge
              tone={state === "ready" ? "success" : "neutral"}
              icon={state === "ready" ? CircleCheck : CircleDashed}
            >
              {STATES[state]}
            </Badge>
          </div>
        )}
      </LongList>
    </Section>
  );
}

function readyAmong({ tools }: AuditedTools): ToolDefinition[] {
  return tools
    .filter(({ state }) => state === "ready")
    .map(({ tool, inputSchema }) => ({
      name: tool.name,
      description: `Runs: ${templateLine(tool)}`,
      inputSchema,
    }));
}

export function LocalTools({ row, canRun }: { row: Installed; canRun: boolean }): ReactNode {
  const { kind, id } = row;
  const request = useCallback(() => call("auditTools", { kind, id }), [kind, id]);
  const reply = useReply(request, row);
  return (
    <Replied reply={reply} waiting="Checking its tools…">
      {(audited) => (
        <>
          <States {...audited} />
          {canRun && <ToolRunner target={{ kind, id }} tools={readyAmong(audited)} />}
        </>
      )}
    </Replied>
  );
}
