import { useCallback } from "react";
import type { Review } from "../../shared/review.ts";
import type { Installed } from "../../shared/workspace.ts";
import { call } from "../state/bridge.ts";
import { type Reply, useReply } from "../state/use-reply.ts";

// Main serves the files of its last review, so reviews are asked for one after another.
// A held arrow key then also reads only the rows that it stops on.
let queue: Promise<unknown> = Promise.resolve();

/** Reloads on every state event, which makes a new row: approvals and trust are not in the row. */
export function useReview(row: Installed): Reply<Review> {
  const { kind, id } = row;
  const request = useCallback(
    (signal: AbortSignal) => {
      const reply = queue.then(() => (signal.aborted ? undefined : call("review", { kind, id })));
      queue = Promise.allSettled([reply]);
      return reply;
    },
    [kind, id],
  );
  return useReply(request, row);
}
