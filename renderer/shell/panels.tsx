import { Bot, History, Inbox, type LucideIcon, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { AppState } from "../../shared/ipc-results.ts";
import { ActivityPanel } from "../activity/ActivityPanel.tsx";
import { AgentsPanel } from "../agents/AgentsPanel.tsx";
import { ExtensionsPanel } from "../extensions/ExtensionsPanel.tsx";
import { PermissionsPanel } from "../permissions/PermissionsPanel.tsx";
import { KINDS } from "../review/kinds.ts";
import type { PanelId } from "../state/navigation-store.ts";
import type { Shortcut } from "../ui/shortcut.ts";
import { WaitingPanel } from "../waiting/WaitingPanel.tsx";

export interface PanelEntry {
  id: PanelId;
  title: string;
  icon: LucideIcon;
  shortcut: Shortcut;
  render: (state: AppState) => ReactNode;
}

/** In the sidebar's order. */
export const PANELS: PanelEntry[] = [
  {
    id: "skill",
    title: KINDS.skill.title,
    icon: KINDS.skill.icon,
    shortcut: { key: "1" },
    render: (state) => <ExtensionsPanel kind="skill" state={state} />,
  },
  {
    id: "plugin",
    title: KINDS.plugin.title,
    icon: KINDS.plugin.icon,
    shortcut: { key: "2" },
    render: (state) => <ExtensionsPanel kind="plugin" state={state} />,
  },
  {
    id: "agents",
    title: "Agents",
    icon: Bot,
    shortcut: { key: "3" },
    render: (state) => <AgentsPanel state={state} />,
  },
  {
    id: "permissions",
    title: "Permissions",
    icon: ShieldCheck,
    shortcut: { key: "4" },
    render: (state) => <PermissionsPanel state={state} />,
  },
  {
    id: "activity",
    title: "Activity",
    icon: History,
    shortcut: { key: "5" },
    render: (state) => <ActivityPanel state={state} />,
  },
  {
    id: "waiting",
    title: "Waiting",
    icon: Inbox,
    shortcut: { key: "6" },
    render: (state) => <WaitingPanel state={state} />,
  },
];
