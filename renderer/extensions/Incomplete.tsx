import { type ReactNode, useCallback } from "react";
import { type Installed, refKey } from "../../shared/workspace.ts";
import { useIncomplete } from "../agents/incomplete-store.ts";
import { StateBadge } from "../agents/StateBadge.tsx";
import { Statuses } from "../agents/Statuses.tsx";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";

function useIncompleteState(row: Installed): "partial" | "blocked" | undefined {
  const state = useIncomplete(({ states }) => states[refKey(row)]);
  return row.status === "enabled" ? state : undefined;
}

export function IncompleteBadge({ row }: { row: Installed }): ReactNode {
  const state = useIncompleteState(row);
  return (
    state && <StateBadge state={state} label={state === "blocked" ? "Not delivered" : undefined} />
  );
}

function Details({ row: { kind, id } }: { row: Installed }): ReactNode {
  const states = useIncomplete((store) => store.states);
  const ask = useCallback(() => call("getIncomplete", { ref: { kind, id } }), [kind, id]);
  const reply = useReply(ask, states);
  return reply.step === "ready" && <Statuses statuses={reply.value} isOwnPage />;
}

/** Names each part that a linked agent goes without. */
export function IncompleteNotice({ row }: { row: Installed }): ReactNode {
  return useIncompleteState(row) && <Details row={row} />;
}
