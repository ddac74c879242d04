import { type ReactNode, useMemo } from "react";
import type { AgentStatus } from "../../shared/delivery.ts";
import type { Outcome } from "../../shared/ipc-bridge.ts";
import type { AppState } from "../../shared/ipc-results.ts";
import { Inventory } from "../inventory/Inventory.tsx";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { Panel } from "../ui/Panel.tsx";
import { Replied } from "../ui/Replied.tsx";
import { AgentList } from "./AgentList.tsx";
import { Deliveries } from "./Deliveries.tsx";
import { useIncomplete } from "./incomplete-store.ts";
import "./AgentsPanel.css";

function listAgents(): Promise<Outcome<AgentStatus[]>> {
  return call("listAgents", {});
}

export function AgentsPanel({ state }: { state: AppState }): ReactNode {
  const checks = useIncomplete((store) => store.checks);
  const revision = useMemo(() => [state, checks], [state, checks]);
  const reply = useReply(listAgents, revision);
  return (
    <Panel title="Agents" workspace={state.workspace}>
      <div className="panel-scroll">
        <Replied reply={reply} waiting="Looking for your agents…">
          {(agents) => (
            <div className="agents panel-padding">
              <AgentList agents={agents} />
              <div className="sections">
                <Deliveries revision={revision} />
                <Inventory state={state} />
              </div>
            </div>
          )}
        </Replied>
      </div>
    </Panel>
  );
}
