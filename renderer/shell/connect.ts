import { flushSync } from "react-dom";
import type { MenuCommand } from "../../shared/ipc.ts";
import { toggleComposer } from "../composer/composer-store.ts";
import { focusSearch } from "../extensions/ListFilters.tsx";
import { abandonImport, chooseImport } from "../import/import-store.ts";
import { loadState, onWorkspaceChange, receiveState } from "../state/app-store.ts";
import { resetLists, showPanel, useNavigation } from "../state/navigation-store.ts";
import { clearToasts } from "../state/toast-store.ts";

function find(): void {
  if (useNavigation.getState().panel === "activity") {
    // The search box has to be in the page before it can take the focus.
    flushSync(() => showPanel("skill"));
  }
  focusSearch();
}

const MENU_COMMANDS: Partial<Record<MenuCommand, () => void>> = {
  "import-file": () => chooseImport("file"),
  "import-folder": () => chooseImport("folder"),
  "show-skills": () => showPanel("skill"),
  "show-plugins": () => showPanel("plugin"),
  "show-activity": () => showPanel("activity"),
  find,
  "toggle-composer": toggleComposer,
};

export function connectToMain(): void {
  window.plugseal.subscribe((event) => {
    if (event.type === "state") {
      receiveState(event.state);
    } else if (event.type === "menu") {
      MENU_COMMANDS[event.command]?.();
    }
  });

  // A preview, a selection and an offer to undo each belong to one workspace.
  onWorkspaceChange(() => {
    abandonImport();
    resetLists();
    clearToasts();
  });

  void loadState();
}
