import type { ReactNode } from "react";
import type { AppState } from "../../shared/ipc-results.ts";
import { AddServerDialog } from "../add-server/AddServerDialog.tsx";
import { AuthoringDialog } from "../authoring/AuthoringDialog.tsx";
import { Composer } from "../composer/Composer.tsx";
import { Reviews } from "../decide/Reviews.tsx";
import { HealthDialog } from "../health/HealthDialog.tsx";
import { DropOverlay } from "../import/DropOverlay.tsx";
import { AdoptionResultDialog } from "../inventory/AdoptionResultDialog.tsx";
import { loadState, useAppStore } from "../state/app-store.ts";
import { useNavigation } from "../state/navigation-store.ts";
import { ErrorBoundary } from "../ui/ErrorBoundary.tsx";
import { Loading } from "../ui/Loading.tsx";
import { FetchStatus } from "./FetchStatus.tsx";
import { PANELS } from "./panels.tsx";
import { resetViews } from "./reset-views.ts";
import { Sidebar } from "./Sidebar.tsx";
import { Toasts } from "./Toasts.tsx";
import { WorkspaceError } from "./WorkspaceError.tsx";
import "./App.css";

/** The draft in the Composer is kept. */
async function startOver(): Promise<void> {
  resetViews();
  useNavigation.setState({ shelves: useNavigation.getInitialState().shelves });
  await loadState();
}

function CurrentPanel({ state }: { state: AppState }): ReactNode {
  const panelId = useNavigation((navigation) => navigation.panel);
  const panel = PANELS.find(({ id }) => id === panelId);
  return (
    <div className="app-panel" key={`${panelId}:${state.workspace.root}`}>
      <ErrorBoundary onReset={startOver}>
        {state.error ? <WorkspaceError error={state.error} /> : panel?.render(state)}
      </ErrorBoundary>
    </div>
  );
}

function Window(): ReactNode {
  const connection = useAppStore();

  if (connection.step !== "ready") {
    return (
      <main className="app">
        {connection.step === "loading" && <Loading>Checking your extensions…</Loading>}
        {connection.step === "failed" && <WorkspaceError error={connection.error} />}
      </main>
    );
  }

  const { state } = connection;
  return (
    <div className="app">
      <Sidebar state={state} />
      <main className="app-main">
        <div className="app-stage">
          <CurrentPanel state={state} />
          <Toasts />
          <FetchStatus />
        </div>
        <Composer installed={state.extensions} />
      </main>
      <Reviews state={state} />
      <AddServerDialog state={state} />
      <AdoptionResultDialog />
      <AuthoringDialog />
      <HealthDialog />
      <DropOverlay />
    </div>
  );
}

export function App(): ReactNode {
  return (
    <ErrorBoundary onReset={startOver}>
      <Window />
    </ErrorBoundary>
  );
}
