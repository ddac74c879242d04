import type { ReactNode } from "react";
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
import "./AgentsPanel.css";

function listAgents(): Promise<Outcome<AgentStatus[]>> {
  return call("listAgents", {});
}

export function AgentsPanel({ state }: { state: AppState }): ReactNode {
  const reply = useReply(listAgents, state);
  return (
    <Panel title="Agents" workspace={state.workspace}>
      <div className="panel-scroll">
        <Replied reply={reply} waiting="Looking for your agents…">
          {(agents) => (
            <div className="agents panel-padding">
              <AgentList agents={agents} />
              <div className="sections">
                <Deliveries state={state} />
                <Inventory state={state} />
              </div>
            </div>
          )}
        </Replied>
      </div>
    </Panel>
  );
}
