import { create } from "zustand";
import type { ExtensionKind, ExtensionRef } from "../../shared/extension.ts";

export type PanelId = ExtensionKind | "activity";

export type StatusFilter = "all" | "enabled" | "disabled" | "attention";

export interface ListFilter {
  query: string;
  status: StatusFilter;
}

interface ListState extends ListFilter {
  selectedId?: string;
}

interface Navigation {
  panel: PanelId;
  lists: Record<ExtensionKind, ListState>;
}

export const NO_FILTER: ListFilter = { query: "", status: "all" };

export const useNavigation = create<Navigation>(() => ({
  panel: "skill",
  lists: { skill: NO_FILTER, plugin: NO_FILTER },
}));

export function showPanel(panel: PanelId): void {
  useNavigation.setState({ panel });
}

export function updateList(kind: ExtensionKind, change: Partial<ListState>): void {
  useNavigation.setState(({ lists }) => ({
    lists: { ...lists, [kind]: { ...lists[kind], ...change } },
  }));
}

export function showExtension({ kind, id }: ExtensionRef): void {
  updateList(kind, { ...NO_FILTER, selectedId: id });
  showPanel(kind);
}

export function resetLists(): void {
  useNavigation.setState({ lists: useNavigation.getInitialState().lists });
}
