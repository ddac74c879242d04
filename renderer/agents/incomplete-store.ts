import { useEffect } from "react";
import { create } from "zustand";
import type { IncompleteStates } from "../../shared/delivery.ts";
import type { AppState } from "../../shared/ipc-results.ts";
import { onWorkspaceChange } from "../state/app-store.ts";
import { call } from "../state/bridge.ts";

/** Long enough for the list to be drawn, and for the selected row's review to be asked first. */
const WAIT_MS = 300;

interface Incomplete {
  states: IncompleteStates;
  /** Counts the times that the user asked for a new look at the agents' own files. */
  checks: number;
}

export const useIncomplete = create<Incomplete>(() => ({ states: {}, checks: 0 }));

onWorkspaceChange(() => useIncomplete.setState({ states: {} }));

export function checkAgain(): void {
  useIncomplete.setState(({ checks }) => ({ checks: checks + 1 }));
}

/** Keeps the store up to date while a list is shown. The Agents panel tells of any failure. */
export function useIncompleteUpdates(state: AppState): void {
  const checks = useIncomplete((store) => store.checks);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each is a reason to ask again
  useEffect(() => {
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const outcome = await call("listIncomplete", {});
      if (isCurrent) {
        useIncomplete.setState({ states: outcome.ok ? outcome.value : {} });
      }
    }, WAIT_MS);
    return (): void => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [state, checks]);
}
