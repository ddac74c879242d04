import type { ReactNode } from "react";
import type { Outcome } from "../../shared/ipc-bridge.ts";
import type { Activity, AppState } from "../../shared/ipc-results.ts";
import { Health } from "../health/Health.tsx";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { Lockfile } from "../team/Lockfile.tsx";
import { Reviewers } from "../team/Reviewers.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Replied } from "../ui/Replied.tsx";
import { Journal } from "./Journal.tsx";
import { Publishers } from "./Publishers.tsx";
import { Trash } from "./Trash.tsx";
import "./ActivityPanel.css";

function getActivity(): Promise<Outcome<Activity>> {
  return call("getActivity", {});
}

export function ActivityPanel({ state }: { state: AppState }): ReactNode {
  const reply = useReply(getActivity, state);
  return (
    <Panel title="Activity" workspace={state.workspace}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long journal must scroll by keyboard */}
      <div className="panel-scroll" tabIndex={0}>
        <Replied reply={reply} waiting="Reading the journal…">
          {({ events, hasOlder, trash }) => (
            <div className="activity panel-padding">
              <Journal events={events} hasOlder={hasOlder} />
              <div className="sections">
                <Health />
                <Trash entries={trash} />
                <Publishers publishers={state.publishers} />
                <Reviewers state={state} />
                <Lockfile state={state} />
              </div>
            </div>
          )}
        </Replied>
      </div>
    </Panel>
  );
}
