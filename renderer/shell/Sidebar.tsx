import type { ReactNode } from "react";
import type { AppState } from "../../shared/ipc-results.ts";
import { formatNumber } from "../../shared/wording.ts";
import type { Installed } from "../../shared/workspace.ts";
import { showPanel, useNavigation } from "../state/navigation-store.ts";
import { SealMark } from "../ui/SealMark.tsx";
import { shortcutLabel } from "../ui/shortcut.ts";
import { useQueue, useQueueUpdates } from "../waiting/queue-store.ts";
import { PANELS, type PanelEntry } from "./panels.tsx";
import { WorkspaceSwitcher } from "./WorkspaceSwitcher.tsx";
import "./Sidebar.css";

function WaitingCount(): ReactNode {
  const reply = useQueue();
  if (reply.step === "failed") {
    return (
      <span className="sidebar-attention">
        !<span className="visually-hidden">could not be read</span>
      </span>
    );
  }
  const amount = reply.step === "ready" ? reply.value.waiting.length : 0;
  return amount > 0 && <span className="sidebar-attention">{formatNumber(amount)}</span>;
}

function PanelLink({ panel, rows }: { panel: PanelEntry; rows: Installed[] }): ReactNode {
  const isCurrent = useNavigation((navigation) => navigation.panel === panel.id);
  return (
    <button
      type="button"
      className="sidebar-link"
      aria-current={isCurrent ? "page" : undefined}
      title={`${panel.title} (${shortcutLabel(panel.shortcut)})`}
      onClick={() => showPanel(panel.id)}
    >
      <panel.icon />
      <span className="sidebar-link-title">{panel.title}</span>
      {panel.id === "waiting" && <WaitingCount />}
      {rows.length > 0 && (
        <span className="sidebar-count">
          {formatNumber(rows.length)}
          <span className="visually-hidden">installed</span>
        </span>
      )}
    </button>
  );
}

export function Sidebar({ state }: { state: AppState }): ReactNode {
  useQueueUpdates(state);
  return (
    <aside className="sidebar">
      <div className="sidebar-brand">
        <SealMark size={24} />
        <span>Plugseal</span>
      </div>
      <WorkspaceSwitcher state={state} />
      <nav aria-label="Settings">
        <p className="sidebar-heading">Settings</p>
        {PANELS.map((panel) => (
          <PanelLink
            key={panel.id}
            panel={panel}
            rows={state.extensions.filter(({ kind }) => kind === panel.id)}
          />
        ))}
      </nav>
    </aside>
  );
}
