import { useEffect, useState } from "react";
import type { Failure } from "../../shared/failure.ts";
import type { Outcome } from "../../shared/ipc-bridge.ts";

export type Reply<Value> =
  | { step: "loading" }
  | { step: "ready"; value: Value }
  | { step: "failed"; error: Failure; retry: () => void };

/** Resolves to undefined only when it gave up because of the signal. */
type Request<Value> = (signal: AbortSignal) => Promise<Outcome<Value> | undefined>;

/**
 * Asks main, and asks again when `request` or `revision` changes. The last reply stays until the
 * next one arrives, so give the component a key that names what it shows.
 */
export function useReply<Value>(request: Request<Value>, revision?: unknown): Reply<Value> {
  const [reply, setReply] = useState<Reply<Value>>({ step: "loading" });

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision is a reason to ask again
  useEffect(() => {
    const controller = new AbortController();

    async function ask(): Promise<void> {
      const outcome = await request(controller.signal);
      if (outcome === undefined || controller.signal.aborted) {
        return;
      }
      if (outcome.ok) {
        setReply({ step: "ready", value: outcome.value });
      } else {
        setReply({ step: "failed", error: outcome.error, retry });
      }
    }

    function retry(): void {
      setReply({ step: "loading" });
      void ask();
    }

    void ask();
    return (): void => controller.abort();
  }, [request, revision]);

  return reply;
}
