import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { AppState } from "../../shared/ipc-results.ts";
import { formatNumber } from "../../shared/wording.ts";
import type { Installed } from "../../shared/workspace.ts";
import { needsAttention } from "../extensions/filter-rows.ts";
import { showPanel, useNavigation } from "../state/navigation-store.ts";
import { SealMark } from "../ui/SealMark.tsx";
import { shortcutLabel } from "../ui/shortcut.ts";
import { PANELS, type PanelEntry } from "./panels.tsx";
import { WorkspaceSwitcher } from "./WorkspaceSwitcher.tsx";
import "./Sidebar.css";

function PanelLink({ panel, rows }: { panel: PanelEntry; rows: Installed[] }): ReactNode {
  const isCurrent = useNavigation((navigation) => navigation.panel === panel.id);
  const attention = rows.filter(needsAttention).length;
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
      {attention > 0 && (
        <span className="sidebar-attention">
          <TriangleAlert />
          {formatNumber(attention)}
          <span className="visually-hidden">{attention === 1 ? "needs" : "need"} attention</span>
        </span>
      )}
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
