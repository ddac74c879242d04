import { create } from "zustand";
import type { ExtensionKind, ExtensionRef } from "../../shared/extension.ts";

export type PanelId = ExtensionKind | "agents" | "permissions" | "activity" | "waiting";

export type Shelf = "installed" | "built-in" | "discover";

/** `local` is a folder or zip that opened as a scan. */
export type DiscoverSource = "bundled" | "remote" | "registry" | "local";

export type TabName =
  | "Changes"
  | "Edits"
  | "Overview"
  | "Contributions"
  | "Servers"
  | "Run"
  | "Settings"
  | "Views"
  | "Files"
  | "Integrity";

export type StatusFilter = "all" | "enabled" | "disabled" | "attention";

export interface ListFilter {
  query: string;
  status: StatusFilter;
}

interface ListState extends ListFilter {
  selectedId?: string;
  /** Of the selected extension, until its page has opened it. */
  wantedTab?: TabName;
}

export interface Navigation {
  panel: PanelId;
  shelves: Record<ExtensionKind, Shelf>;
  source: DiscoverSource;
  builtInId?: string;
  asksForToken?: boolean;
  lists: Record<ExtensionKind, ListState>;
}

export const NO_FILTER: ListFilter = { query: "", status: "all" };

export const useNavigation = create<Navigation>(() => ({
  panel: "skill",
  shelves: { skill: "installed", plugin: "installed" },
  source: "bundled",
  lists: { skill: NO_FILTER, plugin: NO_FILTER },
}));

export function showPanel(panel: PanelId): void {
  useNavigation.setState({ panel });
}

/** The kind whose panel is open. From any other panel, that is skills. */
export function currentKind(): ExtensionKind {
  return useNavigation.getState().panel === "plugin" ? "plugin" : "skill";
}

export function showShelf(kind: ExtensionKind, shelf: Shelf): void {
  useNavigation.setState(({ shelves }) => ({
    panel: kind,
    shelves: { ...shelves, [kind]: shelf },
  }));
}

export function showDiscover(kind: ExtensionKind, source: DiscoverSource): void {
  useNavigation.setState({ source });
  showShelf(kind, "discover");
}

export function showBuiltIn(builtInId: string): void {
  useNavigation.setState({ builtInId });
  showShelf("skill", "built-in");
}

export function updateList(kind: ExtensionKind, change: Partial<ListState>): void {
  useNavigation.setState(({ lists }) => ({
    lists: { ...lists, [kind]: { ...lists[kind], ...change } },
  }));
}

export function showExtension({ kind, id }: ExtensionRef, wantedTab?: TabName): void {
  updateList(kind, { ...NO_FILTER, selectedId: id, wantedTab });
  showShelf(kind, "installed");
}

export function forgetWantedTab(): void {
  updateList(currentKind(), { wantedTab: undefined });
}

export function showTokenDialog(): void {
  showDiscover(currentKind(), "remote");
  useNavigation.setState({ asksForToken: true });
}

export function resetLists(): void {
  useNavigation.setState({ lists: useNavigation.getInitialState().lists });
}
