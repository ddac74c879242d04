import { create } from "zustand";
import type { Progress } from "../../shared/discovery.ts";
import type { Outcome } from "../../shared/ipc-bridge.ts";

interface Fetch {
  label: string;
}

interface Fetches {
  /** Oldest first. */
  running: Fetch[];
  progress?: Progress;
}

export const useFetches = create<Fetches>(() => ({ running: [] }));

export function receiveProgress(progress: Progress): void {
  useFetches.setState({ progress });
}

/** Shows the label, the progress and Cancel until main replies. Being cancelled resolves to null. */
export async function fetching<Value>(
  label: string,
  reply: Promise<Outcome<Value>>,
): Promise<Outcome<Value | null>> {
  const fetch = { label };
  useFetches.setState(({ running }) => ({ running: [...running, fetch], progress: undefined }));
  const outcome = await reply;
  useFetches.setState(({ running }) => ({ running: running.filter((other) => other !== fetch) }));
  return !outcome.ok && outcome.error.code === "cancelled" ? { ok: true, value: null } : outcome;
}
