import type { ReactNode } from "react";
import type { Outcome } from "../../shared/ipc-bridge.ts";
import type { AppState } from "../../shared/ipc-results.ts";
import type { PermissionsOverview } from "../../shared/permissions.ts";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { Panel } from "../ui/Panel.tsx";
import { Replied } from "../ui/Replied.tsx";
import { Enforcement } from "./Enforcement.tsx";
import { ExplainCall } from "./ExplainCall.tsx";
import { Modes } from "./Modes.tsx";
import { NotEnforced } from "./NotEnforced.tsx";
import { PolicyNotices } from "./PolicyNotices.tsx";
import { Rules } from "./Rules.tsx";
import { RulesFiles } from "./RulesFiles.tsx";
import "./PermissionsPanel.css";

function getPermissions(): Promise<Outcome<PermissionsOverview>> {
  return call("getPermissions", {});
}

export function PermissionsPanel({ state }: { state: AppState }): ReactNode {
  const reply = useReply(getPermissions, state);
  return (
    <Panel title="Permissions" workspace={state.workspace}>
      <div className="panel-scroll">
        <Replied reply={reply} waiting="Reading the rules…">
          {(overview) => (
            <div className="permissions panel-padding">
              <PolicyNotices overview={overview} />
              <div className="sections">
                <ExplainCall overview={overview} />
                <Rules overview={overview} />
                <Enforcement rules={overview.rules} />
              </div>
              <div className="sections">
                <Modes overview={overview} />
                <RulesFiles overview={overview} />
                {overview.notEnforced.length > 0 && <NotEnforced keys={overview.notEnforced} />}
              </div>
            </div>
          )}
        </Replied>
      </div>
    </Panel>
  );
}
