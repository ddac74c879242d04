import { flushSync } from "react-dom";
import type { AppEvent, MenuCommand } from "../../shared/ipc.ts";
import { toggleComposer } from "../composer/composer-store.ts";
import { abandonImport, chooseImport, useImport } from "../import/import-store.ts";
import { loadState, onWorkspaceChange, receiveState } from "../state/app-store.ts";
import { receiveProgress } from "../state/fetch-store.ts";
import { currentKind, showPanel, showShelf } from "../state/navigation-store.ts";
import { focusSearch } from "../ui/SearchField.tsx";
import { checkUpdates } from "../updates/checks-store.ts";
import { abandonUpdate, useUpdate } from "../updates/update-store.ts";
import { resetViews } from "./reset-views.ts";

function find(): void {
  // The search box has to be in the page before it can take the focus.
  flushSync(() => showPanel(currentKind()));
  focusSearch();
}

function showChecks(): void {
  showShelf(currentKind(), "installed");
  void checkUpdates();
}

const MENU_COMMANDS: Record<MenuCommand, () => void> = {
  "import-file": () => chooseImport("file"),
  "import-folder": () => chooseImport("folder"),
  "show-skills": () => showPanel("skill"),
  "show-plugins": () => showPanel("plugin"),
  "show-activity": () => showPanel("activity"),
  "check-updates": showChecks,
  find,
  "toggle-composer": toggleComposer,
};

function receive(event: AppEvent): void {
  if (event.type === "state") {
    receiveState(event.state);
  } else if (event.type === "progress") {
    receiveProgress(event.progress);
  } else {
    MENU_COMMANDS[event.command]();
  }
}

export function connectToMain(): void {
  window.plugseal.subscribe(receive);
  onWorkspaceChange(resetViews);

  // Main holds one preview, so starting one kind ends the other.
  useImport.subscribe(({ step }) => step !== "closed" && abandonUpdate());
  useUpdate.subscribe(({ step }) => step !== "closed" && abandonImport());

  void loadState();
}
