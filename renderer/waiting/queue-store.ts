import { useEffect } from "react";
import { create } from "zustand";
import type { AppState } from "../../shared/ipc-results.ts";
import type { Queue } from "../../shared/waiting.ts";
import { refOf } from "../extensions/actions.ts";
import { loadState, onWorkspaceChange } from "../state/app-store.ts";
import { call } from "../state/bridge.ts";
import type { Reply } from "../state/use-reply.ts";
import { checkOf, useChecks } from "../updates/checks-store.ts";

/** One change often sends several states. */
const SETTLE_MS = 150;
/** The first list parses no package. A full one follows, and the launch should not wait for it. */
const AFTER_FIRST_LIST_MS = 2000;

export const useQueue = create<Reply<Queue>>(() => ({ step: "loading" }));

onWorkspaceChange(() => useQueue.setState({ step: "loading" }, true));

/** Asks again after every state and every check for updates. */
export function useQueueUpdates({ extensions }: AppState): void {
  const checks = useChecks();
  useEffect(() => {
    // The updates that are known stay listed until the check has newer ones.
    if (checks.step === "checking" && useQueue.getState().step === "ready") {
      return undefined;
    }
    let isCurrent = true;
    async function ask(): Promise<void> {
      const outdated = extensions.filter((row) => checkOf(checks, row)?.status === "outdated");
      const outcome = await call("getQueue", { outdated: outdated.map(refOf) });
      const reply: Reply<Queue> = outcome.ok
        ? { step: "ready", value: outcome.value }
        : { step: "failed", error: outcome.error, retry: loadState };
      if (isCurrent) {
        useQueue.setState(reply, true);
      }
    }
    const isFirstList = extensions.some((row) => row.status === "enabled" && !row.partsOff);
    const timer = setTimeout(ask, isFirstList ? AFTER_FIRST_LIST_MS : SETTLE_MS);
    return (): void => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [extensions, checks]);
}
