import { flushSync } from "react-dom";
import type { AppEvent, MenuCommand } from "../../shared/ipc-bridge.ts";
import {
  closeAuthoring,
  packPackage,
  startNewPackage,
  startSigning,
} from "../authoring/authoring-store.ts";
import { toggleComposer } from "../composer/composer-store.ts";
import { useReviews } from "../decide/review-store.ts";
import { closeHealth, doctor, verify } from "../health/health-store.ts";
import { chooseImport } from "../import/import-store.ts";
import { closeAdoption } from "../inventory/adoption-store.ts";
import { findInReview } from "../review/review-keys.ts";
import { noteServerChange } from "../servers/use-server-test.ts";
import { loadState, onWorkspaceChange, receiveState } from "../state/app-store.ts";
import { receiveProgress } from "../state/fetch-store.ts";
import { currentKind, showPanel, useNavigation } from "../state/navigation-store.ts";
import { showToast } from "../state/toast-store.ts";
import { focusSearch } from "../ui/SearchField.tsx";
import { checkAndReport } from "../updates/check-and-report.ts";
import { keepFocus } from "./keep-focus.ts";
import { resetViews } from "./reset-views.ts";

function find(): void {
  if (findInReview()) {
    return;
  }
  if (useNavigation.getState().panel !== "activity") {
    // The search box has to be in the page before it can take the focus.
    flushSync(() => showPanel(currentKind()));
  }
  focusSearch();
}

const MENU_COMMANDS: Record<MenuCommand, () => void> = {
  "import-file": () => chooseImport("file"),
  "import-folder": () => chooseImport("folder"),
  "new-package": startNewPackage,
  "sign-package": startSigning,
  "pack-package": packPackage,
  verify,
  doctor: () => doctor("diagnose"),
  "show-skills": () => showPanel("skill"),
  "show-plugins": () => showPanel("plugin"),
  "show-agents": () => showPanel("agents"),
  "show-permissions": () => showPanel("permissions"),
  "show-activity": () => showPanel("activity"),
  "show-waiting": () => showPanel("waiting"),
  "check-updates": checkAndReport,
  find,
  "toggle-composer": toggleComposer,
};

function receive(event: AppEvent): void {
  if (event.type === "state") {
    receiveState(event.state);
  } else if (event.type === "progress") {
    receiveProgress(event.progress);
  } else if (event.type === "servers") {
    noteServerChange();
  } else if (event.type === "notice") {
    showToast({ tone: "warning", message: event.notice.message, hint: event.notice.hint });
  } else {
    MENU_COMMANDS[event.command]();
  }
}

/** Resolves once the first state has come. */
export function connectToMain(): Promise<void> {
  window.plugseal.subscribe(receive);
  onWorkspaceChange(resetViews);
  keepFocus();

  // One review is open at a time, and the menu or a drop can start another.
  useReviews.subscribe(({ step }) => step !== "closed" && closeAdoption());
  useReviews.subscribe(({ step }) => step !== "closed" && closeAuthoring());
  useReviews.subscribe(({ step }) => step !== "closed" && closeHealth());

  return loadState();
}
