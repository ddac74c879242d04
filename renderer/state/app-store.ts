import { create } from "zustand";
import type { Failure } from "../../shared/failure.ts";
import type { AppState } from "../../shared/ipc-results.ts";
import type { Installed } from "../../shared/workspace.ts";
import { call } from "./bridge.ts";

type Connection =
  { step: "loading" } | { step: "ready"; state: AppState } | { step: "failed"; error: Failure };

export const useAppStore = create<Connection>(() => ({ step: "loading" }));

export function receiveState(state: AppState): void {
  useAppStore.setState({ step: "ready", state }, true);
}

export async function loadState(): Promise<void> {
  const before = useAppStore.getState();
  const outcome = await call("getState", {});
  // An event that arrived in the meantime may be newer than this reply.
  if (useAppStore.getState() !== before) {
    return;
  }
  if (outcome.ok) {
    receiveState(outcome.value);
  } else {
    useAppStore.setState({ step: "failed", error: outcome.error }, true);
  }
}

export function installedRows(): Installed[] {
  const connection = useAppStore.getState();
  return connection.step === "ready" ? connection.state.extensions : [];
}

export function onWorkspaceChange(listener: () => void): void {
  useAppStore.subscribe((next, previous) => {
    const bothReady = next.step === "ready" && previous.step === "ready";
    if (bothReady && next.state.workspace.root !== previous.state.workspace.root) {
      listener();
    }
  });
}
