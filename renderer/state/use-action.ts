import { useState } from "react";
import type { Failure } from "../../shared/failure.ts";
import type { Outcome } from "../../shared/ipc-bridge.ts";

export type Action<Value> =
  | { step: "idle" }
  | { step: "working" }
  | { step: "done"; value: Value }
  | { step: "failed"; error: Failure };

type Follow<Value> = (reply: Promise<Outcome<Value>>) => Promise<Outcome<Value>>;

/** Follows a call whose progress and outcome are shown beside the control that made it. */
export function useAction<Value>(): [Action<Value>, Follow<Value>] {
  const [action, setAction] = useState<Action<Value>>({ step: "idle" });

  async function follow(reply: Promise<Outcome<Value>>): Promise<Outcome<Value>> {
    setAction({ step: "working" });
    const outcome = await reply;
    setAction(
      outcome.ok
        ? { step: "done", value: outcome.value }
        : { step: "failed", error: outcome.error },
    );
    return outcome;
  }

  return [action, follow];
}
